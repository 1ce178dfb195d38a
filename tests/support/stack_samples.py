# SPDX-License-Identifier: MIT
"""Reads a profile's stack samples as docs/profile-files.md describes them, and takes some."""

import json
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from support import places
from support.profiling import TIMEOUT_S, Profiler

PROGRAMS = places.BUILD / "tests/stacks"
WITH_METHOD = PROGRAMS / "with_method"


def allows_perf_events() -> bool:
    return subprocess.run([WITH_METHOD]).returncode == 0


@dataclass(frozen=True)
class Sample:
    """Its times are on CLOCK_MONOTONIC, and its functions begin with the outermost."""

    thread: Any
    start_ns: float
    end_ns: float
    state: str
    functions: list[Any]
    is_cut_short: bool
    count: int
    wait: str | None
    waits_for: Any

    @property
    def names(self) -> list[str]:
        return [function["name"] for function in self.functions]

    def calls(self, *names: str) -> bool:
        """Whether the stack has these functions in this order."""
        rest = iter(self.names)
        return all(name in rest for name in names)


def samples_of(data: Any) -> Iterator[Sample]:
    head = data["stacks"]
    for item in data["samples"]:
        start_ns = data["start_monotonic_ns"] + item["start_ns"]
        for duration_us, state, stack, count, *blocked in item["list"]:
            functions: list[Any] = []
            is_cut_short = False
            while stack is not None:
                node = data["call_stacks"][stack]
                functions.insert(0, head["functions"][node["function"]])
                stack, is_cut_short = node["caller"], node.get("cut_short", False)
            wait, other = blocked or (None, None)
            yield Sample(head["threads"][item["thread"]], start_ns, start_ns + duration_us * 1000,
                         head["states"][state], functions, is_cut_short, count,
                         None if wait is None else head["waits"][wait],
                         None if other is None else head["threads"][other])
            start_ns += duration_us * 1000


def total_ms(samples: list[Sample], holds: Callable[[Sample], object] = lambda _: True) -> float:
    return sum(sample.end_ns - sample.start_ns for sample in samples if holds(sample)) / 1e6


class Sampled:
    """A profile, with the times at which the program says that it did things (MARK in scene.h)."""

    def __init__(self, data: Any, process: subprocess.CompletedProcess[str]) -> None:
        self.data, self.process = data, process
        self.samples = list(samples_of(data))
        self.notes = " ".join(data["notes"])

    def during(self, mark: str) -> list[Sample]:
        thread, start_ns, end_ns = next(
            map(int, line.split()[1:]) for line in self.process.stdout.splitlines()
            if line.split()[0] == mark)
        return [replace(sample, start_ns=max(sample.start_ns, start_ns),
                        end_ns=min(sample.end_ns, end_ns))
                for sample in self.samples if sample.thread["thread"] == thread
                and sample.end_ns > start_ns and sample.start_ns < end_ns]

    def running_ms(self, *names: str) -> float:
        return total_ms(self.samples, lambda each: each.state == "running" and each.calls(*names))


def take(folder: Path, method: str, *command: object, flags: str = "", **options: Any) -> Sampled:
    """Profiles a program, which must succeed but need not draw. with_method.c lists the methods."""
    call = Profiler(folder).invocation("run", "-o", "result.json", *flags.split(), "--", *command,
                                       **options)
    call["args"] = [WITH_METHOD, method, *call["args"]]
    process = subprocess.run(**call, capture_output=True, timeout=TIMEOUT_S)
    data = json.loads((folder / "result.json").read_text("utf-8"))
    assert data["exit_status"] == 0, (data["signal"], process.stderr)
    return Sampled(data, process)
