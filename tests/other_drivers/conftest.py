# SPDX-License-Identifier: MIT
"""The staged command, and a trace for it to replay."""

import pytest

from support.profiling import Profiler, record_trace


@pytest.fixture
def profiler(tmp_path):
    return Profiler(tmp_path)


@pytest.fixture(scope="session")
def trace(tmp_path_factory):
    """Two frames, each with a draw of 30 vertices and one of 33."""
    return record_trace(tmp_path_factory.mktemp("trace") / "frames.trace", "frames", 2, 2, 30)
