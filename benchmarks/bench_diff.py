# SPDX-License-Identifier: MIT
"""How often `crocus-perf diff` is wrong about glmark2's time, live on llvmpipe."""

import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from support import profiling, x_server

from .rows import Row

PAIRS = 30
REPEATS = 5
TURNS = 10
LIMIT_PERCENT = 10

# The second number of steps in the fragment shader's loop makes a frame about 30% slower.
STEPS = 40
SLOWER_STEPS = 64

# Whether the gate fails on any cost, and the change of gpu_time in percent.
Outcome = tuple[bool, float]

# The outcomes for identical runs, and for a slowdown.
Trial = tuple[Outcome, Outcome]


def _profile(path: Path, steps: int, repeats: int, environment: dict[str, str]) -> Path:
    scene = f"loop:vertex-steps=0:fragment-steps={steps}:nframes=30:duration=1000"
    subprocess.run(
        [profiling.command(), "run", "--per", "frame", "--frames", "1-", "--repeat", str(repeats),
         "--output", path, "--", "glmark2", "--size", "320x240", "--benchmark", scene],
        env=environment, capture_output=True, check=True)
    return path


def _compare(before: Sequence[Path], after: Sequence[Path]) -> Outcome:
    process = subprocess.run(
        [profiling.command(), "diff", "--json", "--fail-above", str(LIMIT_PERCENT),
         *before, "--after", *after],
        capture_output=True, text=True)
    if process.returncode not in (0, 1):
        raise RuntimeError(process.stderr)
    changes = {each["name"]: each for each in json.loads(process.stdout)["metrics"]}
    return process.returncode == 1, changes["gpu_time"]["change_percent"]


def _count(flags: Sequence[bool]) -> list[float]:
    return [sum(flags)]


def _apart(folder: Path, repeats: int, environment: dict[str, str]) -> Iterator[Trial]:
    """All runs of one side come before those of the other."""
    before = [_profile(folder / f"{repeats}-first.json", STEPS, repeats, environment)]
    for pair in range(PAIRS):
        slow = [_profile(folder / "slow.json", SLOWER_STEPS, repeats, environment)]
        after = [_profile(folder / f"{repeats}-{pair}.json", STEPS, repeats, environment)]
        yield _compare(before, after), _compare(before, slow)
        before = after


def _in_turns(folder: Path, environment: dict[str, str]) -> Iterator[Trial]:
    sides = {"slow": SLOWER_STEPS, "before": STEPS, "after": STEPS}
    for _ in range(PAIRS):
        turns = [[_profile(folder / f"{side}-{turn}.json", steps, 1, environment)
                  for side, steps in sides.items()] for turn in range(TURNS)]
        slow, before, after = zip(*turns, strict=True)
        yield _compare(before, after), _compare(before, slow)


def _rows(method: str, trials: Iterator[Trial]) -> Iterator[Row]:
    alike, slower = zip(*trials, strict=True)
    setting = f"{method} and --fail-above {LIMIT_PERCENT}, of {PAIRS} pairs"
    yield Row(f"Identical runs that fail, with {setting}", "",
              _count([change > LIMIT_PERCENT for _, change in alike]),
              _count([fails for fails, _ in alike]), peer_name="by the limit alone")
    yield Row(f"Slowdowns of {median(change for _, change in slower):.0f}% that pass, "
              f"with {setting}", "",
              _count([change <= LIMIT_PERCENT for _, change in slower]),
              _count([not fails for fails, _ in slower]), peer_name="by the limit alone")


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, x_server.running("-noreset") as display:
        environment = profiling.environment(DISPLAY=display)
        for repeats in (1, REPEATS):
            yield from _rows(f"--repeat {repeats}", _apart(Path(folder), repeats, environment))
        yield from _rows(f"{TURNS} turns", _in_turns(Path(folder), environment))
