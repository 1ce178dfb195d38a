# SPDX-License-Identifier: MIT
"""The staged command and an X server, for programs that are started as games are."""

import pytest

from support import x_server
from support.profiling import Profiler


@pytest.fixture
def profiler(tmp_path):
    profiler = Profiler(tmp_path)
    yield profiler
    assert not list(profiler.temporary.glob("crocus-perf-*")), "temporary files were left behind"


@pytest.fixture(scope="session")
def display():
    with x_server.running("-noreset") as display:
        yield display
