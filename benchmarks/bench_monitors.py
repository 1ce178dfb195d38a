# SPDX-License-Identifier: MIT
"""What one monitor around one draw costs, with many in flight."""

from collections.abc import Iterator

from support import places

from .gl_client import IRIS_DEVICES, moments
from .rows import Row, in_turn

# The device, the monitors in flight, and the rounds.
CASES = [("hsw", 10_000, 7), ("hsw", 100_000, 3), ("hsw", 1_000_000, 1),
         *((device, 10_000, 7) for device in IRIS_DEVICES)]

MEASURES = {
    "cpu": ("CPU to create, emit and read, with its draw", "us"),
    "ioctls": ("ioctls, with its draw", ""),
    "memory": ("GPU memory in flight, with its share of the batches", "B"),
    "kept": ("GPU memory once read, with the driver's cache of batches", "B"),
    "mappings": ("Mappings, at most", ""),
    "command_bytes": ("Command bytes, with its draw", "B"),
    "stalls": ("Pipeline stalls", ""),
}


def _costs(driver: str, device: str, count: int) -> dict[str, float]:
    found = moments(driver, device, "monitors", count)
    if not found:
        return {}
    start, emitted, finished, read = found

    def spent(key: str) -> float:
        return float(emitted[key] - start[key] + read[key] - finished[key])

    totals = {
        "cpu": spent("cpu_ns") / 1e3,
        "ioctls": spent("ioctl_total"),
        "memory": emitted["bo_bytes"] - start["bo_bytes"],
        "kept": read["bo_bytes"] - start["bo_bytes"],
        "mappings": max(emitted["mappings"], read["mappings"]) - start["mappings"],
        "command_bytes": emitted["command_bytes"] - start["command_bytes"],
        "stalls": read["stalls"] - start["stalls"],
    }
    return {key: total / count for key, total in totals.items()}


def run() -> Iterator[Row]:
    for device, count, rounds in CASES:
        stock, ours = in_turn(
            rounds,
            lambda: _costs(places.STOCK, device, count),
            lambda: _costs(places.OURS, device, count),
        )
        for key, (measure, unit) in MEASURES.items():
            yield Row(
                f"Per monitor, {count:,} in flight on {device}: {measure}", unit,
                [costs[key] for costs in stock if costs], [costs[key] for costs in ours],
            )
