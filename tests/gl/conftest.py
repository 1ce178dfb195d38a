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
