# SPDX-License-Identifier: MIT

import contextlib

import pytest

pytest.register_assert_rewrite("support.gl_client", "support.gl_queries", "support.true_values")

from support.gl_client import Client  # noqa: E402


@pytest.fixture
def start(tmp_path):
    """start(device, options="", driver=...) gives a Client, which is closed after the test."""
    with contextlib.ExitStack() as clients:
        yield lambda *words, **named: clients.enter_context(Client(tmp_path, *words, **named))


@pytest.fixture(params=[(device, unknowns) for device in ("hsw", "chv") for unknowns in (0, 1)],
                ids=lambda each: f"{each[0]}-unknowns{each[1]}")
def boot(request, start):
    """boot(options="", driver=...) is start() on Haswell and Cherryview, unknowns both ways."""
    device, unknowns = request.param
    return lambda options="", **named: start(device, f"unknowns={unknowns},{options}", **named)
