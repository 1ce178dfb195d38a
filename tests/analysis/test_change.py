# SPDX-License-Identifier: MIT
"""Measures the gate's error rates on seeded, made-up series."""

import subprocess

from support import places


def test_error_rates():
    run = subprocess.run([places.BUILD / "tests/analysis/test_change"], stdout=subprocess.PIPE,
                         stderr=subprocess.STDOUT, text=True, timeout=300)
    assert run.returncode == 0 and "[  PASSED  ]" in run.stdout, run.stdout
