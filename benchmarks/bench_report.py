# SPDX-License-Identifier: MIT
"""`crocus-perf report` beside IGT's i915-perf-reader, on a made-up recording of 1 GB.

IGT's reader subtracts the first report from the last, so the counters here are slow enough not to
wrap twice: then both give the same totals, which is checked.
"""

import json
import os
import re
import subprocess
import tempfile
import time
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from support import command, recordings

from .rows import Row, in_turn

FILE_B = 10**9
ROUNDS = 7
BLOCK_REPORTS = 4096
RECORD_DW = 66
# By dword of the record: the timestamp at the shortest period, A1, A2, and the clock in C2.
STEPS = {3: 128, 6: 700, 7: 300, 60: 1000}


@dataclass(frozen=True)
class Run:
    output: str
    wall_s: float
    cpu_s: float
    peak_MB: float


def _write_recording(path: Path) -> None:
    block = array("I", recordings.sample(0) * BLOCK_REPORTS)
    firsts = range(1, FILE_B // (4 * RECORD_DW), BLOCK_REPORTS)
    with open(path, "wb") as file:
        file.write(recordings.head())
        for first in firsts:
            for dword, step in STEPS.items():
                block[dword::RECORD_DW] = array(
                    "I", range(first * step, (first + BLOCK_REPORTS) * step, step))
            file.write(block)
        file.write(recordings.correlation((firsts[-1] + BLOCK_REPORTS) * STEPS[3]))
        os.fsync(file)


def _time(words: list[str]) -> Run:
    start = time.monotonic()
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{words[0]} failed")
    return Run(output, time.monotonic() - start, usage.ru_utime + usage.ru_stime,
               usage.ru_maxrss / 1000)


def _check_totals(theirs: Run, ours: Run) -> None:
    values = json.loads(ours.output)["values"]
    printed = dict(re.findall(r"^   (\w+): (\S+)", theirs.output, re.M))
    wrong = [symbol for symbol in values if abs(values[symbol] - float(printed[symbol])) > 1e-5]
    if wrong or not values["GpuCoreClocks"]:
        raise SystemExit(f"the readers disagree on {wrong}")


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "recording"
        _write_recording(path)
        theirs, ours = in_turn(ROUNDS, lambda: _time(["i915-perf-reader", "-c", "all", str(path)]),
                               lambda: _time(command.arguments(None, "report", "--json", path)))
    _check_totals(theirs[0], ours[0])

    for measure, unit, field in [("Time to add up 1 GB in the page cache", "s", "wall_s"),
                                 ("CPU time for that", "s", "cpu_s"),
                                 ("Peak memory, with mapped pages", "MB", "peak_MB")]:
        yield Row(measure, unit, [getattr(each, field) for each in theirs],
                  [getattr(each, field) for each in ours], peer_name="IGT")
