# SPDX-License-Identifier: MIT
"""Runs one of piglit's tests on llvmpipe, alone and under the profiler."""

import json
import subprocess
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from support.profiling import environment

PIGLIT = next(path for folder in ("lib/*", "lib*")
              for path in Path("/usr").glob(f"{folder}/piglit"))

# Each test gets one of these, by its name.
PROFILER_OPTIONS = ["--per draw", "--per draw", "--per draw --explain", "--per pass", "--per frame"]

# A result that differs is taken again, since some tests vary by themselves.
ATTEMPTS = 3

# This test has three different results on Mesa 22.3 without any profiler. If its result still
# differs, it runs alone up to this many more times, to see whether it can give that result.
MORE_RUNS_ALONE = {"spec@egl_khr_fence_sync@conformance": 30}


@dataclass(frozen=True)
class Case:
    name: str
    command: tuple[str, ...]
    chosen_options: str = ""

    @property
    def options(self) -> str:
        by_name = PROFILER_OPTIONS[zlib.crc32(self.name.encode()) % len(PROFILER_OPTIONS)]
        return self.chosen_options or by_name


def cases(profile: str) -> list[Case]:
    listing = subprocess.run(["piglit", "print-cmd", profile, "--format", "{name}\t{command}"],
                             capture_output=True, text=True, check=True).stdout
    commands = dict(line.split("\t") for line in listing.splitlines())
    listed = (Case(name, (str(PIGLIT / "bin" / Path(words[0]).name), *words[1:]))
              for name, words in zip(commands, map(str.split, commands.values())))
    return [case for case in listed if Path(case.command[0]).exists()]


def _outcome(words: list[str], display: str, timeout_s: float) -> str:
    """How it ended, with the result of the test and of each subtest."""
    with tempfile.TemporaryDirectory() as folder:
        variables = environment(DISPLAY=display, PIGLIT_SOURCE_DIR=PIGLIT, TMPDIR=folder)
        try:
            run = subprocess.run([word.replace("@OUT@", folder) for word in words], env=variables,
                                 cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                                 text=True, errors="replace", timeout=timeout_s)
        except subprocess.TimeoutExpired:
            return "timeout"
    reports = [line for line in run.stdout.splitlines() if line.startswith("PIGLIT:")]
    return json.dumps([f"signal {-run.returncode}" if run.returncode < 0 else "exit", reports])


def compare(case: Case, profiler: Path, display: str, timeout_s: float) -> tuple[str, str]:
    """What the test gave alone, and under the profiler."""
    profiled = [str(profiler), "run", *case.options.split(), "-o", "@OUT@/out.csv", "--"]
    seen_alone = set()
    for _ in range(ATTEMPTS):
        alone = _outcome(list(case.command), display, timeout_s)
        if alone == "timeout":
            return alone, alone
        seen_alone.add(alone)
        ours = _outcome([*profiled, *case.command], display, 4 * timeout_s)
        if ours in seen_alone:
            return ours, ours
    for _ in range(MORE_RUNS_ALONE.get(case.name, 0)):
        if _outcome(list(case.command), display, timeout_s) == ours:
            return ours, ours
    return alone, ours
