# SPDX-License-Identifier: MIT
"""The staged command, with PoCL as the only OpenCL runtime."""

import pytest

from support import opencl
from support.profiling import Profiler


@pytest.fixture
def profiler(tmp_path, monkeypatch):
    for name, value in opencl.on_pocl().items():
        monkeypatch.setenv(name, value)
    return Profiler(tmp_path)


@pytest.fixture
def profile(profiler):
    """Profiles a scenario of the subject."""
    def run(*scenario, flags="", **options):
        return profiler.result("run", *flags.split(), "--", opencl.SUBJECT, *scenario, **options)
    return run
