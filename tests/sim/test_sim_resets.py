# SPDX-License-Identifier: MIT
"""Resets that others cause, and restarts of the OA unit."""

from errno import EAGAIN

import pytest
from sim.raw_i915 import BUFFER_LOST, CONFIG, CTX, DISABLE, ENABLE, EXPONENT, SAMPLE, delta

HSW_C2 = 58


@pytest.mark.parametrize("fault", ["foreign_reset=1", "full_reset=1", "reset_batch=1"])
@pytest.mark.parametrize("stops", [0, 1])
def test_reset_stops_oa(boot, fault, stops):
    gpu = boot(options=f"reset_stops_oa={stops}")
    stream = gpu.open_stream(gpu.add_config(), {EXPONENT: 31})
    gpu.set(fault)
    gpu.run([0, 0])
    gpu.run(gpu.rpc(0))
    gpu.set("advance=400s")
    assert gpu.report(0)[0] == (0 if stops else 7)
    assert gpu.read(stream) == -EAGAIN if stops else gpu.kinds(stream) == [SAMPLE]
    assert gpu.state()["stream_enabled"] and gpu.violations() == []


def test_only_reopening_restores_the_mux(boot):
    gpu = boot(options="reset_stops_oa=1")
    config = gpu.intel_set("RenderBasic")
    stream = gpu.open_stream(config)

    def clocks():
        gpu.run(gpu.measured(gpu.draw(3)))
        return delta(gpu.report(0), gpu.report(1), HSW_C2)

    gpu.set("full_reset=1")
    for request in (DISABLE, ENABLE, CONFIG):
        assert gpu.ioctl(stream, request, config) >= 0
    assert clocks() == 0 and gpu.report(1)[0] == 7
    gpu.close_stream(stream)
    gpu.open_stream(config)
    assert clocks() > 0


def test_a_foreign_hang_shows_in_no_reset_statistics(boot):
    gpu = boot("bdw", "admin=1,next_draw=1h")
    ctx = gpu.context(recoverable=False)
    gpu.submit(gpu.draw(3), ctx=ctx)
    gpu.set("foreign_reset=1,advance=1s")
    gpu.submit(gpu.store_number(0, 1), ctx=ctx)
    assert gpu.state()["resets"] == 0
    gpu.set("advance=1h")
    assert (gpu.state()["resets"], gpu.qword(0), gpu.reset_stats(ctx)) == (1, 1, (0, 0, 0))


@pytest.mark.parametrize("right, counted", [("capable", 0), ("admin", 1)])
def test_a_full_reset_replays_the_running_batch(boot, right, counted):
    gpu = boot(options=f"{right}=1,next_draw=1h")
    ctx = gpu.context(recoverable=False)
    gpu.submit([*gpu.draw(3), *gpu.stall(), *gpu.store_number(0, 1)], ctx=ctx)
    gpu.set("advance=1s,full_reset=1")
    assert gpu.wait() == 0 and gpu.qword(0) == 1
    assert [end["completed"] for end in gpu.log("batch_end")] == [False, True]
    assert gpu.reset_stats(ctx) == (counted, 0, 1)


@pytest.mark.parametrize("how", ["overflow", "ioctls", "lose_buffer"])
def test_a_restart_under_a_queued_report(boot, how):
    gpu = boot("chv", "next_draw=1h")
    stream = gpu.open_stream(gpu.add_config(), {EXPONENT: 16})
    gpu.submit(gpu.measured(gpu.draw(3)))
    gpu.set("advance=1000s" if how == "overflow" else "advance=1s,lose_buffer=1")
    if how == "ioctls":
        gpu.ioctl(stream, DISABLE)
        gpu.ioctl(stream, ENABLE)
    else:
        assert gpu.kinds(stream) == [BUFFER_LOST]
    gpu.set("advance=1h")
    assert gpu.violations() == ([] if how == "lose_buffer" else ["oa-restarted"])


def test_a_stream_on_a_banned_context_opens_without_its_mux(boot):
    gpu = boot("bdw", "reset=1")
    ctx = gpu.context(recoverable=False)
    gpu.run(gpu.draw(3), ctx=ctx)
    assert gpu.open_stream(gpu.intel_set("RenderBasic"), {CTX: ctx}) >= 0
    assert gpu.state()["set"] == "cleared"


def test_a_recovered_context_has_lost_oar(boot):
    gpu = boot("tgl")
    ctx = gpu.context()
    gpu.open_stream(gpu.add_config(), {CTX: ctx})
    gpu.set("reset=1")
    for _ in range(2):
        gpu.run([*gpu.rpc(0), *gpu.draw(3)], ctx=ctx)
    assert [rpc["zeroed"] for rpc in gpu.log("rpc")] == [False, True]
