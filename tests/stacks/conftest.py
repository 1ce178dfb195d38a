# SPDX-License-Identifier: MIT
"""The ways of sampling, and a compiler for variants of the sampled programs."""

import subprocess
from pathlib import Path

import pytest

from support import stack_samples


@pytest.fixture(params=["timers", "user", "events"])
def method(request):
    """As tests/stacks/with_method.c takes it."""
    if request.param != "timers" and not stack_samples.allows_perf_events():
        pytest.skip("this kernel refuses perf events")
    return request.param


@pytest.fixture
def build(tmp_path):
    def compile_program(source, *options, compiler="cc"):
        program = tmp_path / "program"
        subprocess.run([compiler, "-D_GNU_SOURCE", "-w", *options, "-o", program,
                        Path(__file__).parent / source], check=True)
        return program
    return compile_program
