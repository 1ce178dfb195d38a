# SPDX-License-Identifier: MIT

import contextlib

import pytest

from support import places
from support.gl_client import ASAN, TSAN, Client


@pytest.fixture
def start(tmp_path):
    """start(device, options="", driver=...) gives a Client, which is closed after the test."""
    with contextlib.ExitStack() as clients:
        yield lambda *words, **named: clients.enter_context(Client(tmp_path, *words, **named))


PLAIN = [(device, unknowns, places.OURS) for device in ("hsw", "chv") for unknowns in (0, 1)]
SANITIZED = [("hsw", 1, ASAN), ("chv", 0, ASAN), ("hsw", 0, TSAN), ("chv", 1, TSAN)]


def start_on_each(machines):
    @pytest.fixture(params=machines, ids=lambda each: "{}-unknowns{}-{}".format(*each))
    def fixture(request, start):
        device, unknowns, driver = request.param
        return lambda options="", **named: start(device, f"unknowns={unknowns},{options}",
                                                 **{"driver": driver, **named})
    return fixture


# boot(options="") is start() on Haswell and Cherryview, with the simulator's unknowns both ways.
boot = start_on_each(PLAIN)
boot_sanitized = start_on_each(SANITIZED)
boot_every_driver = start_on_each(PLAIN + SANITIZED)
