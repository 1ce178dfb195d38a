# SPDX-License-Identifier: MIT
"""apitrace's profile of each draw call in 50 frames of glmark2, on Haswell."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from support import places

from .rows import Row, in_turn

ROUNDS = 3
FRAMES = 50
METRICS = "GL_AMD_performance_monitor: GPU Time Elapsed, GPU Core Clocks"

# The model's own draws are over in microseconds, before the replay has parsed the next call.
DRAW_TIMES = {"modelled draws": "", "draws of 10 ms": "draw_time=10ms"}


def _replay(trace: Path, driver: str, options: str) -> tuple[float, float]:
    """The replay's seconds, by its own account, and the GPU's."""
    log = trace.with_suffix(".jsonl")
    log.unlink(missing_ok=True)
    output = subprocess.run(
        ["eglretrace", "--headless", f"--pdrawcalls={METRICS}", trace],
        env=places.simulated("hsw", driver, options, log),
        capture_output=True, text=True, check=True,
    ).stdout
    seconds = float(re.findall(r"Rendered \d+ frames in (\S+) secs", output)[-1])
    return seconds, json.loads(log.read_text().splitlines()[-1])["state"]["gpu_busy_ns"] / 1e9


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder, "glmark2.trace")
        subprocess.run(
            ["xvfb-run", "--auto-servernum", "apitrace", "trace", "--output", trace,
             "glmark2", "--benchmark", f"build:nframes={FRAMES}"],
            capture_output=True, check=True,
        )
        for name, options in DRAW_TIMES.items():
            stock, ours = in_turn(
                ROUNDS,
                lambda: _replay(trace, places.STOCK, options),
                lambda: _replay(trace, places.OURS, options),
            )
            yield Row(f"apitrace --pdrawcalls, {FRAMES} frames of glmark2, {name}", "s",
                      [replay for replay, _ in stock], [replay for replay, _ in ours])
            yield Row("The same, as a multiple of the GPU's own time", "",
                      [replay / gpu for replay, gpu in stock],
                      [replay / gpu for replay, gpu in ours])
