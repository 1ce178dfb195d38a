# SPDX-License-Identifier: MIT
"""Checks C files for compiler warnings and with clang-tidy, using their flags from the build.

Usage: lint_c.py COMPILE_COMMANDS FILE...
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

WARNINGS = ["-Wall", "-Wextra", "-Wno-unused-parameter", "-Wno-sign-compare", "-Werror"]
TAKE_AN_OUTPUT = {"-o", "-MF", "-MQ"}


def checking_flags(command: str) -> tuple[str, list[str]]:
    """Splits a compile command into the compiler and the flags to check the file with.

    Input and output files are dropped. Mesa's include folders become system folders, so that
    warnings in Mesa's headers are not reported.
    """
    words = iter(word for word in shlex.split(command) if word != "ccache")
    compiler = next(words)
    flags = []
    for word in words:
        if word in TAKE_AN_OUTPUT or word == "-c":
            next(words)
        elif word.startswith("-I") and "subprojects/" in word:
            flags += ["-isystem", word[2:]]
        elif word not in ("-MD", "-mtls-dialect=gnu2"):
            flags.append(word)
    return compiler, flags


def findings(source: Path, command: str | None, build: Path) -> str:
    if command is None:
        return f"{source}: no target of the build compiles it, so it cannot be checked\n"
    compiler, flags = checking_flags(command)
    our_headers = f"-header-filter=^({Path.cwd()}|\\.\\.)/(src|include|tests|examples|benchmarks)/"
    checks = [
        [compiler, *flags, *WARNINGS, "-S", "-o", os.devnull, str(source)],
        ["clang-tidy", "--quiet", our_headers, str(source), "--", *flags, "-w"],
    ]
    runs = [subprocess.run(check, cwd=build, capture_output=True, text=True) for check in checks]
    return "".join(run.stdout + run.stderr for run in runs if run.returncode != 0)


def main() -> int:
    database = Path(sys.argv[1]).resolve()
    commands: dict[Path, str] = {}
    for entry in json.loads(database.read_text()):
        commands.setdefault((database.parent / entry["file"]).resolve(), entry["command"])

    sources = [Path(name).resolve() for name in sys.argv[2:]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        report = "".join(
            pool.map(lambda path: findings(path, commands.get(path), database.parent), sources)
        )
    print(report, end="")
    return 1 if report else 0


if __name__ == "__main__":
    sys.exit(main())
