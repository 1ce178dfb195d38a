# SPDX-License-Identifier: MIT
"""What `run` costs a Vulkan program of small draws, on the machine's own driver.

The peer is Mesa's overlay layer where that runs. It times only whole command buffers.
"""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from support import profiling, vulkan

from .rows import Row
from .small_draws import DRAWS, Words, output

PROGRAM = vulkan.FOLDER / "small_draws"
OVERLAY: Words = ["env", "VK_INSTANCE_LAYERS=VK_LAYER_MESA_overlay",
                  "VK_LAYER_MESA_OVERLAY_CONFIG=no_display=1,draw=1,gpu_timing=1"]
ROUNDS = 11

# About so long a run.
RUN_US = 150_000

# One large draw makes the frames for --per frame about this long.
FRAME_US = 2000
TRIAL_LOOPS = 100


def _frame_us(prefix: Words, frames: int, in_flight: int, loops: int = 0) -> tuple[float, str]:
    """By the program's own clock, and the device."""
    text = output([*prefix, PROGRAM, *map(str, [frames, DRAWS, in_flight, loops])])
    time_us, device = re.findall(r"(\S+) us a frame on (.*)", text)[0]
    return float(time_us), device


def _overlay_runs() -> bool:
    try:
        return "VK_LAYER_MESA_overlay" in subprocess.run(
            [*OVERLAY, "VK_LOADER_DEBUG=layer", PROGRAM, "1", "1", "1"], capture_output=True,
            text=True, check=True).stderr.partition("vkCreateDevice layer callstack")[2]
    except subprocess.CalledProcessError:
        return False


def _rounds(prefixes: list[Words], in_flight: int, loops: int = 0) -> list[list[float]]:
    """The frame times under each prefix, taken in turn."""
    frames = max(2, round(RUN_US / _frame_us(prefixes[1], 2, in_flight, loops)[0]))
    rounds = [[_frame_us(prefix, frames, in_flight, loops)[0] for prefix in prefixes]
              for _ in range(ROUNDS)]
    return [list(times) for times in zip(*rounds)]


def run() -> Iterator[Row]:
    overlay = [OVERLAY] if _overlay_runs() else []
    small_us, device = _frame_us([], 5, 1)
    trial_us = max(_frame_us([], 5, 1, TRIAL_LOOPS)[0] - small_us, 1)
    large_loops = max(0, round(TRIAL_LOOPS * (FRAME_US - small_us) / trial_us))

    with tempfile.TemporaryDirectory() as folder:
        ours: Words = [profiling.command(), "run", "--frame-end", "flush", "--output",
                       Path(folder, "out.txt")]
        for in_flight in (1, 2):
            where = f"with {in_flight} in flight, on {device} (real)"
            alone, *others = _rounds([[], ours, *overlay], in_flight)
            added = [[(time - base) / DRAWS for time, base in zip(times, alone)]
                     for times in others]
            yield Row(f"Added to one of {DRAWS:,} small draws a frame, {where}", "us",
                      added[1] if overlay else [1.5], added[0],
                      peer_name="overlay" if overlay else "target")

            for loops in sorted({0, large_loops}):
                alone, per_frame, *peer = _rounds([[], [*ours, "--per", "frame"], *overlay],
                                                  in_flight, loops)
                what = f"Frame time with --per frame{' and a large draw' if loops else ''}"
                yield Row(f"{what}, {where}", "us", alone, per_frame, peer_name="alone")
                if peer:
                    yield Row("The same beside the overlay", "us", peer[0], per_frame,
                              peer_name="overlay")
