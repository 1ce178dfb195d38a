# SPDX-License-Identifier: MIT
"""How long a blocking read of a monitor outlasts the GPU."""

from collections.abc import Iterator

from support import places

from .gl_client import Moment, moments
from .rows import Row, in_turn

ROUNDS = 3
READS = 11


def _reads(runs: list[list[Moment]]) -> list[tuple[Moment, Moment]]:
    """The moments before and after each read but the first, which opens the stream."""
    return [pair for run in runs for pair in zip(run[2::2], run[3::2])]


def run() -> Iterator[Row]:
    for device in ("hsw", "chv"):
        stock, ours = map(_reads, in_turn(
            ROUNDS,
            lambda: moments(places.STOCK, device, "latency", READS),
            lambda: moments(places.OURS, device, "latency", READS),
        ))
        late = [[(after["now_ns"] - after["idle_at_monotonic_ns"]) / 1e3 for _, after in side]
                for side in (stock, ours)]
        cpu = [[(after["cpu_ns"] - before["cpu_ns"]) / 1e3 for before, after in side]
               for side in (stock, ours)]
        yield Row(f"From GPU done to result in hand, {device}", "us", late[0], late[1])
        yield Row(f"CPU used to measure and wait for a 2 ms draw, {device}", "us", cpu[0], cpu[1])
