# SPDX-License-Identifier: MIT
"""Runs the C tests of the analysis, on made-up rows and durations."""

import subprocess

import pytest

from support import places


@pytest.mark.parametrize("program", ["test_analysis", "test_culprits"])
def test_analysis(tmp_path, program):
    run = subprocess.run([places.BUILD / "tests/analysis" / program], env={"TMPDIR": tmp_path},
                         stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=120)
    assert run.returncode == 0 and "[  PASSED  ]" in run.stdout, run.stdout
