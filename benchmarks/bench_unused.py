# SPDX-License-Identifier: MIT
"""What a program that never uses counters pays for them."""

from collections.abc import Iterator

from support import places

from .gl_client import IRIS_DEVICES, moments
from .rows import Row, in_turn

ROUNDS = 7
DRAWS = 300_000


def _rows(device: str) -> Iterator[Row]:
    sides = in_turn(
        ROUNDS,
        lambda: moments(places.STOCK, device, "draws", DRAWS),
        lambda: moments(places.OURS, device, "draws", DRAWS),
    )
    for key, measure in (("perf_ioctls", "perf ioctls"), ("perf_file_opens", "perf files opened")):
        stock, ours = ([found[-1][key] for found in side] for side in sides)
        yield Row(f"Without counters, {device}: {measure}", "", stock, ours)

    stock, ours = ([found[0]["cpu_ns"] / 1e6 for found in side] for side in sides)
    yield Row(f"Without counters, {device}: CPU until the first draw is done", "ms", stock, ours)

    stock, ours = (
        [(found[1]["cpu_ns"] - found[0]["cpu_ns"]) / DRAWS for found in side] for side in sides
    )
    yield Row(f"Without counters, {device}: CPU for a draw", "ns", stock, ours)


def run() -> Iterator[Row]:
    for device in ("hsw", *IRIS_DEVICES):
        yield from _rows(device)
