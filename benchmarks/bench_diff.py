# SPDX-License-Identifier: MIT
"""How often `crocus-perf compare` is right about a program on llvmpipe, beside hyperfine.

CROCUS_BENCH_PAIRS sets how many identical and how many slower pairs of commands are compared.
CROCUS_BENCH_LOAD=idle or CROCUS_BENCH_LOAD=loaded runs only that half.
CROCUS_BENCH_MAX_TIME gives `compare` a --max-time other than its default.
"""

import json
import math
import multiprocessing
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from support import places, profiling

from .rows import Row

PAIRS = int(os.environ.get("CROCUS_BENCH_PAIRS", 30))
MAX_TIME = os.environ.get("CROCUS_BENCH_MAX_TIME")
LIMIT_PERCENT = 10
FRAMES = 25

# The longer loop in the fragment shader makes a frame a third slower. All counts stay the same, so
# only the times can show the difference.
STEPS = 15
SLOWER_STEPS = 21

# Each process of the load spins for a second and sleeps for two, on average.
LOAD_PROCESSES = 6

# llvmpipe draws on the program's own thread. With a thread for each core of a small machine, the
# runs vary so much that the benchmark takes several times longer.
ENVIRONMENT = profiling.environment(LP_NUM_THREADS=0)

PASS, FAIL, CANNOT_TELL = range(3)


@dataclass(frozen=True)
class Trial:
    answer: int
    seconds: float
    change_percent: float

    def __str__(self) -> str:
        answer = ["pass", "fail", "cannot tell"][self.answer]
        return f"{answer}, {self.change_percent:+.1f}% in {self.seconds:.1f} s"


def _command(steps: int) -> str:
    body = f"for (int i = 0; i < {steps}; i++) color = sin(color * 3.0 + gl_FragCoord);"
    program = places.BUILD / "tests/profiler/given_shaders"
    return shlex.join([str(program), str(FRAMES), "scene", "", body])


def _compare(before: str, after: str) -> Trial:
    start = time.monotonic()
    process = subprocess.run(
        [profiling.command(), "compare", "--json", "--fail-above", str(LIMIT_PERCENT),
         *(["--max-time", MAX_TIME] if MAX_TIME else []), before, after],
        env=ENVIRONMENT, capture_output=True, text=True)
    metrics = json.loads(process.stdout)["metrics"]
    if not metrics:
        raise RuntimeError(process.stderr)
    return Trial(process.returncode, time.monotonic() - start, metrics[0]["change_percent"])


def _hyperfine(before: str, after: str) -> Trial:
    """hyperfine has no gate. It prints a ratio plus or minus an uncertainty, read here as one."""
    start = time.monotonic()
    with tempfile.NamedTemporaryFile() as file:
        subprocess.run(["hyperfine", "--warmup", "1", "--runs", "10", "--export-json", file.name,
                        before, after], env=ENVIRONMENT, capture_output=True, check=True)
        old, new = json.loads(Path(file.name).read_text())["results"]
    ratio = new["mean"] / old["mean"]
    error = ratio * math.hypot(old["stddev"] / old["mean"], new["stddev"] / new["mean"])
    limit = 1 + LIMIT_PERCENT / 100
    answer = FAIL if ratio - error > limit else PASS if ratio + error <= limit else CANNOT_TELL
    return Trial(answer, time.monotonic() - start, 100 * (ratio - 1))


def _spin_in_bursts(seed: int) -> None:
    source = random.Random(seed)
    while True:
        time.sleep(source.uniform(0, 4))
        end = time.monotonic() + source.uniform(0, 2)
        while time.monotonic() < end:
            pass


@contextmanager
def _load(process_count: int) -> Iterator[None]:
    processes = [multiprocessing.Process(target=_spin_in_bursts, args=(seed,), daemon=True)
                 for seed in range(process_count)]
    for process in processes:
        process.start()
    try:
        yield
    finally:
        for process in processes:
            process.terminate()
            process.join()


def _trials(title: str, before: str, after: str) -> Iterator[tuple[Trial, Trial]]:
    """Also prints each result, because the whole benchmark can take an hour."""
    for _ in range(PAIRS):
        peer, ours = _hyperfine(before, after), _compare(before, after)
        print(f"{title}: hyperfine {peer}; ours {ours}", file=sys.stderr, flush=True)
        yield peer, ours


def _rows(setting: str) -> Iterator[Row]:
    for what, steps, wrong, verb in [("Identical pairs", STEPS, FAIL, "fail"),
                                     ("Slowdowns", SLOWER_STEPS, PASS, "pass")]:
        commands = _command(STEPS), _command(steps)
        sides = list(zip(*_trials(f"{setting}, {what.lower()}", *commands)))
        peer, ours = (Counter(trial.answer for trial in side) for side in sides)
        title = f"{setting}, of {PAIRS}: {what}"
        change = median(trial.change_percent for trial in sides[1])
        yield Row(f"{title} (frame time {change:+.0f}%) that {verb}", "", [peer[wrong]],
                  [ours[wrong]], peer_name="hyperfine")
        yield Row(f"{title} that are not settled", "", [peer[CANNOT_TELL]], [ours[CANNOT_TELL]],
                  peer_name="hyperfine")
        yield Row(f"{title}, time for each", "s", [trial.seconds for trial in sides[0]],
                  [trial.seconds for trial in sides[1]], peer_name="hyperfine")


def run() -> Iterator[Row]:
    for setting, process_count in [("idle", 0), ("loaded", LOAD_PROCESSES)]:
        if os.environ.get("CROCUS_BENCH_LOAD", setting) == setting:
            with _load(process_count):
                yield from _rows(setting.capitalize())
