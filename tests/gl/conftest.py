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


def ours(*machines):
    return [(device, unknowns, places.OURS) for device, unknowns in machines]


UNPREEMPTED = ours(("hsw", 0), ("hsw", 1), ("chv", 0), ("chv", 1), ("bdw-iris", 1))
GLOBAL_REPORTS = UNPREEMPTED + ours(("skl", 0), ("icl", 1))
PLAIN = GLOBAL_REPORTS + ours(("tgl", 0), ("adl", 1))
SANITIZED = [("hsw", 1, ASAN), ("chv", 0, ASAN), ("hsw", 0, TSAN), ("chv", 1, TSAN),
             ("icl", 0, ASAN), ("skl", 1, TSAN)]

# The kernel's heartbeat would cut the long draws of these tests short, and hidden B and C counters
# would fail every one. test_gl_preemption.py and test_gl_gen12.py have both.
UNDISTURBED = "heartbeat=0,oag_reads_refused=0"


def start_on_each(machines):
    @pytest.fixture(params=machines, ids=lambda each: "{}-unknowns{}-{}".format(*each))
    def fixture(request, start):
        device, unknowns, driver = request.param
        return lambda options="", **named: start(
            device, f"unknowns={unknowns},{UNDISTURBED},{options}", **{"driver": driver, **named})
    return fixture


# boot(options="") is start() on each generation, with the simulator's unknowns both ways.
boot = start_on_each(PLAIN)
# Without Gen12, whose stream can neither bridge a long span nor serve two contexts at once.
boot_global = start_on_each(GLOBAL_REPORTS)
# Up to Gen8, whose stream has every context's reports.
boot_unpreempted = start_on_each(UNPREEMPTED)
boot_sanitized = start_on_each(SANITIZED)
boot_every_driver = start_on_each(GLOBAL_REPORTS + SANITIZED)
boot_all = start_on_each(PLAIN + SANITIZED + [("tgl", 1, ASAN)])
