# SPDX-License-Identifier: MIT
"""Runs the core's cmocka programs, which are built with AddressSanitizer and UBSan."""

import subprocess
from pathlib import Path

import pytest

from support import places

SOURCES = sorted(path.stem.removeprefix("test_") for path in Path(__file__).parent.glob("test_*.c"))
PROGRAMS = [name for name in SOURCES if name != "snapshot"] + [
    f"snapshot_{verx10}" for verx10 in (60, 70, 75, 80, 90, 110, 120)
]


@pytest.mark.parametrize("program", PROGRAMS)
def test_core(program):
    run = subprocess.run(
        [places.BUILD / "tests/unit" / program],
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=120,
    )
    assert run.returncode == 0 and "[  PASSED  ]" in run.stdout, run.stdout
