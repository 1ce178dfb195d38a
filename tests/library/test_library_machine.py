# SPDX-License-Identifier: MIT
"""The library's open stream harms neither a suspend, nor a fork, nor a program's dlclose."""

import _ctypes
import os
import time
from pathlib import Path

import pytest
from library.binding import Status
from library.test_library_sampler import take, true_a0
from support.gl_cases import wait_until
from support.logind import DELAY_LOCK, Logind

MIXED = ["GpuCoreClocks", "vertices", "gpu_time", "A0"]
on_each = pytest.mark.parametrize("device", ["hsw", "skl", "adl"])


def private_logind():
    logind = Logind(Path(os.environ["CROCUS_SIM_LOG"]).parent)
    os.environ.update(logind.environment)
    return logind


@on_each
def test_an_enabled_query_gives_its_stream_up_for_a_suspend(gpu, device):
    with private_logind() as logind:
        query = gpu.query(MIXED)
        assert logind.locks() == DELAY_LOCK
        gpu.raw.set("rates=dense,rpc_off_hangs=1,next_draw=30ms")
        gpu.raw.submit(query.around(gpu.raw.draw(30)))

        logind.suspend()
        assert not gpu.raw.state()["stream_open"]
        query.check()
        assert gpu.try_query(MIXED).enable() == Status.SUSPENDED

        logind.wake()
        wait_until(lambda: gpu.raw.state()["stream_open"])
        assert logind.locks() == DELAY_LOCK
        gpu.raw.run(query.around(gpu.raw.draw(60)))
        query.check()


@on_each
def test_a_bracket_that_a_pause_has_cut_is_flagged(gpu, device):
    query = gpu.query(MIXED)
    gpu.raw.run([*query.write("begin"), *gpu.raw.draw(30)])
    gpu.lib.pause(gpu.device)
    assert not gpu.raw.state()["stream_open"]
    gpu.lib.resume(gpu.device)
    gpu.raw.run(query.write("end"))

    assert query.check_fails(Status.SUSPENDED)["vertices"] == 30
    gpu.raw.run(query.around(gpu.raw.draw(60)))
    query.check()


@on_each
def test_a_suspend_costs_a_sampler_one_sample(gpu, device):
    with private_logind() as logind:
        sampler = gpu.try_sampler(["A0"])
        gpu.raw.set("rates=dense")
        logind.suspend()
        assert not gpu.raw.state()["stream_open"]
        logind.wake()
        wait_until(lambda: gpu.raw.state()["stream_open"])
        assert take(gpu, "sampler_now", sampler)[0] == Status.SUSPENDED

        before = true_a0(gpu)
        gpu.raw.run(gpu.raw.draw(3000))
        status, sample = take(gpu, "sampler_now", sampler)
        assert (status, sample.values[0].u64) == (Status.OK, true_a0(gpu) - before)


@on_each
def test_a_forked_child_does_not_keep_the_stream(gpu, device):
    query = gpu.query(MIXED)
    lifeline, parents_end = os.pipe()
    if os.fork() == 0:
        os.close(parents_end)
        os._exit(len(os.read(lifeline, 1)))

    assert (query.disable(), query.enable()) == (Status.OK, Status.OK)
    assert gpu.raw.state()["stream_opens"] == 2


def test_a_program_survives_unloading_the_library_with_a_stream_open(gpu):
    gpu.query(MIXED)
    _ctypes.dlclose(gpu.lib._library._handle)
    time.sleep(0.5)  # several rounds of the library's thread
    assert gpu.raw.state()["stream_open"]
