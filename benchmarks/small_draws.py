# SPDX-License-Identifier: MIT
"""Runs tests/profiler/small_draws.c on the machine's own GL driver."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from support import places

PROGRAM = places.BUILD / "tests/profiler/small_draws"
DRAWS = 2000

# The frames that small_draws does not time.
WARM_UP_FRAMES = 10
Words = Sequence[str | Path]


def output(words: Words) -> str:
    environment = {**os.environ, "EGL_PLATFORM": "surfaceless",
                   "WAFFLE_PLATFORM": "surfaceless_egl"}
    return subprocess.run(words, env=environment, capture_output=True, text=True, check=True).stdout


def frame_us(prefix: Words, frames: int, busy_us: int | None = None) -> tuple[float, str]:
    """A frame's time by the program's own clock, and the renderer.

    With `busy_us`, each frame starts with that much computing and ends in glFinish().
    """
    numbers = [frames, DRAWS] if busy_us is None else [frames, DRAWS, busy_us]
    text = output([*prefix, PROGRAM, *map(str, numbers)])
    time_us, renderer = re.findall(r"(\S+) us a frame on (.*)", text)[0]
    return float(time_us), renderer
