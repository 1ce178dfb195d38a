# SPDX-License-Identifier: MIT
"""From Gen9 the GPU can leave a batch half-way. Its spans are then held, or flagged."""

import time

import pytest

from support.gl_cases import (COMPUTE, FAST, INVOCATIONS, RENDER, VERTICES, full_monitor,
                              has_reports_per_context, measure_draw, mixed_work)
from support.true_values import Status

MACHINES = [("skl", "unknowns=0"), ("glk", "unknowns=1"), ("icl", "unknowns=0"),
            ("icl", "unknowns=1"), ("ehl", "ctx_timestamp_crystal=1"), ("tgl", "unknowns=0"),
            ("adl", "unknowns=1,oag_reads_refused=0")]
on_each = pytest.mark.parametrize("device, unknowns", MACHINES)

# A kernel of this perf revision cannot hold preemption.
NO_HOLD = "revision=2"
# Gen11 needs GLOBAL_SSEU, which came later than the hold.
WITHOUT_HOLD = [machine for machine in MACHINES if machine[0] not in ("icl", "ehl")]


@on_each
def test_the_hold_keeps_a_waiting_rival_out(start, device, unknowns):
    client = start(device, f"{unknowns},rival=2ms,draw_time=5ms,rates=dense")
    gl = client.context()
    with full_monitor(gl) as monitor:
        gl.draw(times=2)
        gl.flush()
        gl.draw()

    assert monitor.check()["Span Count"] == 2
    assert client.state()["stream_held"] and client.log.events("foreign")


@pytest.mark.parametrize("device, unknowns", WITHOUT_HOLD)
def test_without_the_hold_a_preempted_span_is_flagged_and_harms_no_other(start, device, unknowns):
    client = start(device, f"{unknowns},{NO_HOLD},rates=dense")
    gl = client.context()
    before = measure_draw(gl)
    client.set("preempt=1")
    preempted = measure_draw(gl)
    after = measure_draw(gl)

    assert not client.state()["stream_held"]
    result = preempted.check(Status.PREEMPTED)
    assert result[VERTICES] > 0
    assert (result["VS Threads Dispatched"] > 0) == has_reports_per_context(client)
    before.check()
    after.check()
    assert len(gl.messages()) == 1 and "switched to another context" in gl.messages()[0]


@on_each
@pytest.mark.parametrize("gap", ["1ns", "40us", "1ms", "3s"])
@pytest.mark.parametrize("draw", ["20us", "300us"])
def test_a_switch_of_any_length_costs_the_time_and_not_the_statistics(start, device, unknowns,
                                                                      gap, draw):
    """These monitors open no stream, so nothing holds their batches."""
    client = start(device, f"{unknowns},{FAST},draw_time={draw},preempt=1,preempt_for={gap}")
    gl = client.context()
    with gl.monitor(VERTICES) as monitor:
        gl.draw(5)

    assert monitor.check(Status.PREEMPTED)[VERTICES] == 15


@on_each
def test_statistics_alone_are_exact_under_a_rival(start, device, unknowns):
    client = start(device, f"{unknowns},rival=1ms,draw_time=5ms")
    gl = client.context()
    with gl.monitor(VERTICES, "Result Status", status=False) as monitor:
        gl.draw(7)

    assert monitor.read() == {VERTICES: 21, "Result Status": Status.EXACT}
    assert client.state()["preemptions"] > 0


@on_each
def test_a_switch_before_any_command_of_a_snapshot_gives_no_wrong_value(start, device, unknowns):
    """Nothing holds the compute batch."""
    client = start(device, f"{unknowns},rates=dense,preempt_for=30us")
    gl = client.context()
    counters = ["gpu_time"] if has_reports_per_context(client) else ["GPU Core Clocks", "A0"]
    statuses = []
    for command in range(1, 200):
        client.set(f"preempt_store={command}")
        with gl.monitor(INVOCATIONS, *counters) as monitor:
            gl.dispatch()
        gl.finish()
        statuses.append(monitor.check(Status.EXACT, Status.PREEMPTED).status)

    assert Status.PREEMPTED in statuses and statuses[-1] == Status.EXACT


@on_each
def test_spans_that_nothing_disturbs_are_never_flagged(start, device, unknowns):
    client = start(device, f"{unknowns},{FAST},heartbeat=0")
    gl = client.context()
    for step in range(24):
        client.set(f"next_draw={3**step // 2 + 1000}ns")
        with gl.monitor(VERTICES) as monitor:
            gl.draw()
        monitor.check()


@pytest.mark.parametrize("gap_us", range(20, 26))
def test_deleted_monitors_do_not_cost_gen11_its_calibration(start, gap_us):
    """One of these gaps makes the fast clock's count what the slow clock's would be."""
    client = start("icl", "ctx_timestamp_fast=1")
    gl = client.context()
    for _ in range(5):
        with gl.monitor(VERTICES) as monitor:
            gl.draw()
        monitor.delete()
        gl.finish()

    client.set(f"draw_time=300us,preempt=1,preempt_for={gap_us}us")
    with gl.monitor(VERTICES) as monitor:
        gl.draw()
    monitor.check(Status.PREEMPTED)


@pytest.mark.parametrize("device", ["skl", "tgl"])
def test_the_kernels_heartbeat_is_a_preemption_too(start, device):
    gl = start(device, f"{FAST},draw_time=6s").context()
    with gl.monitor(VERTICES) as monitor:
        gl.draw()
    monitor.check(Status.PREEMPTED)


@pytest.mark.parametrize("device", ["skl", "tgl"])
def test_a_held_batch_that_the_kernel_resets_is_flagged(start, device):
    gl = start(device, FAST).context()
    measure_draw(gl, duration="30s").check(Status.GPU_RESET)
    gl.draw()
    gl.finish()
    measure_draw(gl).check()


@pytest.mark.parametrize("device", ["skl", "icl"])
def test_our_own_render_and_compute_batches_take_turns(start, device):
    client = start(device, "draw_time=5ms,rates=dense")
    gl = client.context()
    with full_monitor(gl, COMPUTE) as monitor:
        for _ in range(3):
            mixed_work(gl)

    assert monitor.check()[INVOCATIONS] > 0


@pytest.mark.parametrize("device", ["skl", "icl"])
def test_a_rival_that_preempts_compute_is_flagged(start, device):
    gl = start(device, "rival=1ms,draw_time=5ms").context()
    with full_monitor(gl, COMPUTE) as monitor:
        gl.dispatch()

    assert monitor.check(Status.PREEMPTED)[INVOCATIONS] > 0


def test_the_hold_moves_to_the_context_that_measures(start):
    client = start("skl", "rival=1ms,draw_time=5ms")
    first, second = client.context(), client.context()
    measure_draw(first).check()
    time.sleep(1.1)
    measure_draw(second).check()


def test_a_context_is_not_held_once_it_has_no_monitor(start):
    client = start("skl", "rival=1ms,draw_time=5ms")
    gl = client.context()
    monitor = measure_draw(gl)
    monitor.check()
    monitor.delete()
    gl.draw()
    gl.finish()

    assert client.log.events("batch_begin")[-1]["held"] is False


@pytest.mark.parametrize("device, subslices", [("icl", 8), ("icl-48", 6), ("ehl", 4)])
def test_gen11_keeps_all_its_subslices(start, device, subslices):
    client = start(device)
    measure_draw(client.context(), RENDER).check()

    assert client.state()["active_subslices"] == subslices
    assert client.log.events("draw")[-1]["subslices"] == subslices
