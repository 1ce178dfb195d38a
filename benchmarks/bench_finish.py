# SPDX-License-Identifier: MIT
"""What `run` costs a program that waits for each frame in glFinish(), on the machine's own driver.

Such a program cannot hide the profiler's work on the CPU behind the GPU's, or the other way round.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from support import profiling

from .rows import Row, in_turn
from .small_draws import DRAWS, Words, frame_us

ROUNDS = 9

# About so long a run under the profiler.
RUN_US = 400_000

# The program computes for as long as it takes to make a frame this long.
FRAME_US = 1900


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        ours: Words = [profiling.command(), "run", "--output", Path(folder, "out.txt")]
        profiled_us, renderer = frame_us(ours, 2, busy_us=0)
        frames = max(2, round(RUN_US / profiled_us))
        alone, profiled = in_turn(ROUNDS, lambda: frame_us([], frames, busy_us=0)[0],
                                  lambda: frame_us(ours, frames, busy_us=0)[0])
        yield Row(f"Time for one of {DRAWS:,} small draws with glFinish, on {renderer} (real)",
                  "us", [each / DRAWS for each in alone], [each / DRAWS for each in profiled],
                  peer_name="alone")

        busy_us = max(0, round(FRAME_US - min(alone)))
        frames = max(2, round(RUN_US / (busy_us + min(alone))))
        yield Row("Frame time of those draws after some computing, with --per frame", "us",
                  *in_turn(ROUNDS, lambda: frame_us([], frames, busy_us)[0],
                           lambda: frame_us([*ours, "--per", "frame"], frames, busy_us)[0]),
                  peer_name="alone")
