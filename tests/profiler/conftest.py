# SPDX-License-Identifier: MIT
"""The staged command, the programs that it profiles, and an X server."""

import pytest

from support import x_server
from support.profiling import Profiler, record_trace


@pytest.fixture
def profiler(tmp_path):
    profiler = Profiler(tmp_path)
    yield profiler
    assert not list(profiler.temporary.glob("crocus-perf-*")), "a spool was left behind"


@pytest.fixture(scope="session")
def display():
    with x_server.running("-noreset") as display:
        yield display


@pytest.fixture(scope="session")
def passes_trace(tmp_path_factory):
    """Four frames of the subject's scenario "passes"."""
    return record_trace(tmp_path_factory.mktemp("trace") / "passes.trace", "passes", 4)
