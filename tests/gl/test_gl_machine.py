# SPDX-License-Identifier: MIT
"""An open stream harms neither a suspend, nor a forked child's parent, nor a program's dlclose."""

import subprocess
import time

import pytest

from support import places
from support.gl_cases import (COMPUTE, RENDER, VERTICES, block_gpu, full_monitor, measure_draw,
                              release_gpu, set_counters, wait_until)
from support.gl_client import ASAN, HANG_S, PROGRAMS, TSAN
from support.logind import DELAY_LOCK, Logind
from support.true_values import Status

MACHINES = [("hsw", places.OURS), ("skl", TSAN), ("icl", ASAN), ("adl", places.OURS)]


@pytest.fixture
def logind(tmp_path):
    with Logind(tmp_path) as mock:
        yield mock


def keep_measuring_until(gl, condition):
    """The stream would close by itself after an idle second."""
    def measure_and_look():
        with full_monitor(gl) as monitor:
            gl.draw()
        monitor.read()
        return condition(monitor)

    wait_until(measure_and_look)


@pytest.mark.parametrize("device, driver", MACHINES)
def test_the_stream_closes_ahead_of_a_suspend_and_what_was_under_way_is_flagged(start, logind,
                                                                                device, driver):
    client = start(device, "rpc_off_hangs=1,heartbeat=0", driver=driver,
                   environment=logind.environment)
    gl = client.context()
    assert logind.locks() == []
    finished = measure_draw(gl)
    block_gpu(gl)
    active = full_monitor(gl, RENDER, "Wall Time").begin()
    queued = measure_draw(gl)
    assert logind.locks() == DELAY_LOCK

    # The queued snapshots keep the stream open, so only the announcement can close it.
    logind.announce_sleep()
    time.sleep(0.3)
    assert client.state()["stream_open"] and logind.locks() == DELAY_LOCK
    release_gpu(client)
    wait_until(lambda: not logind.locks())
    assert not client.state()["stream_open"]

    assert measure_draw(gl).check(Status.SUSPENDED)[VERTICES] > 0
    assert client.state()["stream_opens"] == 1
    assert "suspended" in gl.messages()[0]

    logind.wake()
    keep_measuring_until(gl, lambda monitor: monitor.read()["Result Status"] == Status.EXACT)
    assert logind.locks() == DELAY_LOCK
    active.end()
    assert active.read()["Result Status"] == Status.SUSPENDED
    finished.check()
    queued.check()
    measure_draw(gl).check()


def test_a_batch_that_never_ends_does_not_outlast_loginds_patience(start, logind):
    client = start("hsw", environment=logind.environment, allowed_violations=["oa-off"])
    gl = client.context()
    measure_draw(gl).check()
    block_gpu(gl)
    queued = measure_draw(gl)

    logind.suspend()
    assert not client.state()["stream_open"]
    release_gpu(client)
    assert queued.check(Status.SUSPENDED)[VERTICES] > 0


def test_an_idle_program_keeps_no_lock(start, logind):
    client = start("skl", environment=logind.environment)
    gl = client.context()
    keep_measuring_until(gl, lambda _: logind.locks() == DELAY_LOCK)

    wait_until(lambda: not logind.locks())
    assert not client.state()["stream_open"]
    measure_draw(gl).check()


def test_measuring_goes_on_when_the_bus_goes_away(start, logind):
    gl = start("hsw", environment=logind.environment).context()
    measure_draw(gl).check()
    logind.stop()
    for _ in range(3):
        time.sleep(0.1)
        measure_draw(gl).check()


@pytest.mark.parametrize("device", ["hsw", "skl", "tgl"])
def test_a_forked_child_keeps_neither_the_stream_nor_the_lock(start, logind, device):
    client = start(device, environment=logind.environment)
    gl = client.context()
    first = measure_draw(gl)
    with full_monitor(gl) as across:
        gl.draw()
        gl.call("fork")
        gl.draw()
    first.check()
    across.check()

    # Another set needs a new stream, which the kernel refuses while the old one exists.
    with gl.monitor(*set_counters(gl, COMPUTE), "B0") as other:
        gl.draw()
    other.check()
    assert client.state()["stream_opens"] >= 2
    wait_until(lambda: not logind.locks())


@pytest.mark.parametrize("device", ["hsw", "tgl"])
@pytest.mark.parametrize("ending", ["destroyed", "current", "terminated"])
def test_a_program_survives_unloading_egl(device, ending):
    run = subprocess.run([PROGRAMS / "unloading", ending], env=places.simulated(device),
                         capture_output=True, text=True, timeout=HANG_S)
    assert (run.returncode, run.stdout) == (0, "survived\n"), run.stderr
