# SPDX-License-Identifier: MIT
"""Runs the whole-GPU subcommands of crocus-perf from the staged installation."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from support import places
from support.profiling import command

TIMEOUT_S = 120


def arguments(device: str | None, *words: object) -> list[str]:
    return [str(word) for word in (command(), *(["--simulate", device] if device else []), *words)]


def environment(options: str = "", **variables: object) -> dict[str, str]:
    return {**os.environ, "CROCUS_SIM_OPTIONS": options,
            **{name: str(value) for name, value in variables.items()}}


def under_load(device: str, log: Path) -> dict[str, str]:
    """The environment of a program whose simulated GPU runs somebody else's work."""
    variables = places.simulated(device, options="foreign=3ms,rates=dense", log=log)
    variables["LD_PRELOAD"] += f":{places.BUILD / 'tests/command/libgpu-load.so'}"
    return variables


def run(device: str | None, *words: object, env: dict[str, str] | None = None,
        status: int = 0) -> subprocess.CompletedProcess[str]:
    process = subprocess.run(arguments(device, *words), env=env, capture_output=True, text=True,
                             stdin=subprocess.DEVNULL, timeout=TIMEOUT_S)
    assert process.returncode == status, process.stdout + process.stderr
    return process


def run_json(device: str | None, *words: object, env: dict[str, str] | None = None,
             status: int = 0) -> Any:
    return json.loads(run(device, *words, "--json", env=env, status=status).stdout)


def error(device: str | None, *words: object, env: dict[str, str] | None = None) -> str:
    """The one line with which it fails."""
    process = run(device, *words, env=env, status=1)
    (line,) = process.stderr.splitlines()
    assert not process.stdout
    return line
