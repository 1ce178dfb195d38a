# SPDX-License-Identifier: MIT
"""What stack sampling adds to a CPU-bound frame beside `perf record`, and its memory over time.

The memory's part takes ten minutes, in which the program mostly sleeps.
"""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from support import places, profiling
from support.stack_samples import WITH_METHOD, allows_perf_events

from .bench_profiler import peaks_mb
from .rows import Row

PROGRAM = places.BUILD / "benchmarks/cpu_frames"
ROUNDS = 15

# For a third of a second, frames of about 16 ms.
BUSY = ["0.3", "800", "0"]

# The stack samples that each method takes in a second of CPU time, on Debian's kernel. Without
# privilege, timers run beside the perf events to sample the time in the kernel.
RATES = {"timers": 250, "user": 500, "events": 250}
NAMES = {"timers": "timers", "user": "perf events without privilege",
         "events": "perf events with this user's privileges"}
Words = Sequence[str | Path]


def _profiled(method: str, output: Path, *options: str) -> Words:
    return [WITH_METHOD, method, profiling.command(), "run", "--per", "frame", "--output", output,
            *options, "--"]


def _frame_length(prefix: Words) -> float:
    output = subprocess.run([*prefix, PROGRAM, *BUSY], env=profiling.environment(),
                            capture_output=True, text=True, check=True).stdout
    return float(re.findall(r"(\S+) times its steps", output)[0])


def time_rows(folder: Path, where: str, pinning: Words) -> Iterator[Row]:
    """The program is always profiled, so that the sides differ only in who samples it."""
    output = folder / "out.txt"
    unsampled = _profiled("events", output, "--no-stacks")
    methods = list(RATES) if allows_perf_events() else ["timers"]
    sides: dict[str | int, Words] = {method: _profiled(method, output) for method in methods}
    if shutil.which("perf") and allows_perf_events():
        for rate in set(RATES.values()):
            sides[rate] = ["perf", "record", "--call-graph", "dwarf", "--freq", str(rate),
                           "--no-buildid", "--no-bpf-event", "--output", folder / "perf.data", "--",
                           *unsampled]
    sides["nothing"] = sides["baseline"] = unsampled

    rounds = [{side: _frame_length([*pinning, *prefix]) for side, prefix in sides.items()}
              for _ in range(ROUNDS)]
    baseline = median(each["baseline"] for each in rounds)
    added = {side: [100 * (each[side] / baseline - 1) for each in rounds] for side in sides}

    for method in methods:
        rate = RATES[method]
        peer, name = ((added[rate], f"perf record at {rate} Hz") if rate in added
                      else (added["nothing"], "nothing (perf cannot run here)"))
        yield Row(f"Added to a CPU-bound frame by {NAMES[method]}, {where} (real)", "%", peer,
                  added[method], peer_name=name)
    yield Row("The noise in that: the same without sampling", "%", [0], added["nothing"],
              peer_name="expected")


def memory_rows(folder: Path) -> Iterator[Row]:
    def peaks(seconds: int) -> tuple[float, float]:
        words = [*_profiled("timers", folder / f"{seconds}.json"), PROGRAM, str(seconds), "30",
                 "16000"]
        return peaks_mb(words, profiling.environment(), poll_s=0.02)

    with ThreadPoolExecutor() as pool:
        short, long = pool.map(peaks, [60, 600])
    for index, name in enumerate(["the command", "the program"]):
        yield Row(f"Peak memory of {name} over ten minutes at 60 frames a second, with timers",
                  "MB", [short[index]], [long[index]], peer_name="one minute")


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        yield from time_rows(Path(name), "with a core to spare", [])
        yield from time_rows(Path(name), "with the profiler on the same core", ["taskset", "1"])
        yield from memory_rows(Path(name))
