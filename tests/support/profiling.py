# SPDX-License-Identifier: MIT
"""Runs `crocus-perf run`, `replay` and `diff` from the staged installation."""

import csv
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support import places

SUBJECT = places.BUILD / "tests/profiler/subject"
RECIPE = places.BUILD / "tests/profiler/recipe"
LLVMPIPE = "llvmpipe"
TIMEOUT_S = 300
# On skl, the fourth draw loses its time: it is switched out for longer than CTX_TIMESTAMP counts.
LONGER_THAN_THE_CONTEXT_CLOCK = "preempt=4,preempt_for=7min,speed=20000,idle_speed=1"


def command() -> Path:
    return next(places.STAGE.glob("**/bin/crocus-perf"))


def environment(device: str = LLVMPIPE, **changes: object) -> dict[str, str]:
    """Without a display. LIBGL_ALWAYS_SOFTWARE keeps a machine's own GPU out of the tests."""
    variables = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    if device == LLVMPIPE:
        variables["LIBGL_ALWAYS_SOFTWARE"] = "1"
    else:
        # As in places.simulated(): what the driver compiles must not depend on an earlier test.
        variables["MESA_SHADER_CACHE_DISABLE"] = "true"
    return {**variables, **{name: str(value) for name, value in changes.items()}}


def record_trace(path: Path, *scenario: object) -> Path:
    subprocess.run(["apitrace", "trace", "--api", "egl", "-o", path, SUBJECT, *map(str, scenario)],
                   env=environment(), check=True, capture_output=True, timeout=TIMEOUT_S)
    return path


def read_csv(path: Path) -> list[dict[str, str]]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def without_samples(data: Any) -> Any:
    """For a profile whose times a test makes up, and which its stack samples would contradict."""
    return {name: value for name, value in data.items()
            if name not in ("stacks", "call_stacks", "samples")}


@dataclass
class Result:
    process: subprocess.CompletedProcess[str]
    data: Any

    @property
    def rows(self) -> Any:
        return self.data["rows"]

    @property
    def frames(self) -> Any:
        return self.data["frames"]

    @property
    def summary(self) -> Any:
        return self.data["summary"]

    def column(self, name: str) -> list[Any]:
        return [row[name] if name in row else row["values"][name] for row in self.rows]

    def columns(self, *names: str) -> list[tuple[Any, ...]]:
        return list(zip(*map(self.column, names)))


class Profiler:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()

    def invocation(self, *words: object, device: str = LLVMPIPE, **variables: Any) -> Any:
        """The arguments of subprocess.run() or Popen()."""
        simulate = [] if device == LLVMPIPE else ["--simulate", device]
        return {
            "args": [command(), *simulate, *map(str, words)],
            "env": environment(device, **{"TMPDIR": self.temporary, **variables}),
            "cwd": self.folder,
            "encoding": "utf-8",
            "errors": "replace",
        }

    def call(
        self, *words: object, status: int = 0, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        process = subprocess.run(**self.invocation(*words, **options), capture_output=True,
                                 timeout=TIMEOUT_S)
        assert process.returncode == status, process.stderr
        return process

    def result(
        self, subcommand: str, *words: object, output: str = "result.json", **options: Any
    ) -> Result:
        process = self.call(subcommand, "-o", output, *words, **options)
        return Result(process, json.loads((self.folder / output).read_text("utf-8")))

    def run(self, flags: str, *scenario: object, **options: Any) -> Result:
        return self.result("run", *flags.split(), "--", SUBJECT, *scenario, **options)

    def cook(self, flags: str, recipe: str, **options: Any) -> Result:
        """Profiles tests/profiler/recipe.c: the number of frames, and each frame's steps."""
        return self.result("run", *flags.split(), "--", RECIPE, *recipe.split(), **options)

    def report(self, flags: str, path: object, **options: Any) -> Result:
        return self.result("report", *flags.split(), path, **{"output": "again.json", **options})

    def unstarved(self, result: Result) -> Result:
        """The result without the time in which other processes had the cores.

        On a busy machine `starved` is the right cause for any scene, so a test of another cause
        asks what remains. A frame that was starved gets its next largest cause, and no culprit.
        """
        starved = [frame for frame in result.frames if frame["cause"] == "starved"]
        for frame in starved:
            times = {**frame["cause_ns"], "starved": 0}
            frame.update(cause=max(times, key=times.__getitem__), culprit=None)
        for frame in result.frames:
            if frame["rank_ns"] is not None:
                frame["rank_ns"] -= frame["cause_ns"]["starved"]
            frame["cause_ns"]["starved"] = 0
        (self.folder / "unstarved.json").write_text(json.dumps(result.data))
        return Result(result.process, self.report("", "unstarved.json").data)

    def replay(self, flags: str, trace: Path, **options: Any) -> Result:
        return self.result("replay", *flags.split(), trace, **options)
