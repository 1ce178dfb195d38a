# SPDX-License-Identifier: MIT
"""How long a blocking read of a monitor outlasts the GPU."""

from collections.abc import Iterator

from support import places

from .gl_client import DESKTOP, IRIS_DEVICES, Moment, moments
from .rows import Row, in_turn

ROUNDS = 3
READS = 11
IDLE_SPEED = 1000
RIVAL = "timeslice=300us,rival=300us"


def _reads(runs: list[list[Moment]]) -> list[tuple[Moment, Moment]]:
    """The moments before and after each read but the first, which opens the stream."""
    return [pair for run in runs for pair in zip(run[2::2], run[3::2])]


def _late_us(reads: list[tuple[Moment, Moment]]) -> list[float]:
    return [(after["now_ns"] - after["idle_at_monotonic_ns"]) / 1e3 for _, after in reads]


def _without_desktop(device: str) -> Row:
    """Stock's wait for a periodic report is so long that its idle GPU's clock is run fast."""
    stock = moments(places.STOCK, device, "latency", 4, f"revision=7,idle_speed={IDLE_SPEED}")
    ours = moments(places.OURS, device, "latency", READS, "revision=7")
    return Row(f"From GPU done to result in hand, {device}, with nothing else on the GPU", "us",
               [late * IDLE_SPEED for late in _late_us(_reads([stock]))], _late_us(_reads([ours])))


def _preempted(device: str) -> Iterator[Row]:
    for place, options in [("under a desktop", DESKTOP), ("with no desktop", "revision=7")]:
        ours = moments(places.OURS, device, "latency", READS, f"{options},{RIVAL}")
        if not ours[-1]["preemptions"] >= READS:
            raise RuntimeError(f"the rival did not preempt every draw on {device}")
        slowed = 1 if options == DESKTOP else IDLE_SPEED
        stock = moments(places.STOCK, device, "latency", 4,
                        f"{options},{RIVAL},idle_speed={slowed}")
        yield Row(f"From GPU done to result in hand, {device}, preempted, {place}", "us",
                  [late * slowed for late in _late_us(_reads([stock]))], _late_us(_reads([ours])))


def run() -> Iterator[Row]:
    for device in ("hsw", "chv", *IRIS_DEVICES):
        stock, ours = map(_reads, in_turn(
            ROUNDS,
            lambda: moments(places.STOCK, device, "latency", READS),
            lambda: moments(places.OURS, device, "latency", READS),
        ))
        cpu = [[(after["cpu_ns"] - before["cpu_ns"]) / 1e3 for before, after in side]
               for side in (stock, ours)]
        yield Row(f"From GPU done to result in hand, {device}", "us",
                  _late_us(stock), _late_us(ours))
        yield Row(f"CPU used to measure and wait for a 2 ms draw, {device}", "us", cpu[0], cpu[1])
        if device in IRIS_DEVICES:
            yield _without_desktop(device)
    for device in ("skl", "icl", "tgl"):
        yield from _preempted(device)
