# SPDX-License-Identifier: MIT
"""Runs the analysis on tables of made-up rows, under AddressSanitizer and UBSan."""

import subprocess

from support import places


def test_analysis(tmp_path):
    run = subprocess.run([places.BUILD / "tests/analysis/test_analysis"], env={"TMPDIR": tmp_path},
                         stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=120)
    assert run.returncode == 0 and "[  PASSED  ]" in run.stdout, run.stdout
