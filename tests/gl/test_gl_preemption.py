# SPDX-License-Identifier: MIT
"""From Gen9 the GPU can leave a batch half-way. The other contexts' share is then taken out."""

import time

import pytest

from support import places
from support.gl_cases import (COMPUTE, FAST, INVOCATIONS, RENDER, VERTICES, full_monitor,
                              has_reports_per_context, measure_draw, mixed_work, set_counters)
from support.true_values import Status

THREADS = "VS Threads Dispatched"
GLOBAL_MACHINES = [("skl", "unknowns=0"), ("glk", "unknowns=1"), ("icl", "unknowns=0"),
                   ("icl", "unknowns=1"), ("ehl", "ctx_timestamp_crystal=1")]
GEN12_MACHINES = [("tgl", "unknowns=0"), ("adl", "unknowns=1,oag_reads_refused=0")]
on_each = pytest.mark.parametrize("device, unknowns", GLOBAL_MACHINES + GEN12_MACHINES)
on_gen9_and_gen11 = pytest.mark.parametrize("device, unknowns", GLOBAL_MACHINES)
on_gen12 = pytest.mark.parametrize("device, unknowns", GEN12_MACHINES)


def was_preempted(result):
    return any(span.was_preempted for span in result.truth.spans)


@on_gen9_and_gen11
@pytest.mark.parametrize("switch_report", ["at-once", "via-idle"])
def test_a_rivals_share_is_cut_out_of_every_counter(start, device, unknowns, switch_report):
    gl = start(device, f"{unknowns},switch_report={switch_report},rival=300us,draw_time=5ms,"
                       "rates=dense").context()
    with full_monitor(gl, RENDER, "B0", "C0", "Raw Clock") as monitor:
        gl.draw(times=2)
        gl.flush()
        gl.draw()

    result = monitor.check()
    assert result["Span Count"] == 2 and all(span.was_preempted for span in result.truth.spans)
    assert result["gpu_time"] == pytest.approx(15e6, rel=0.01)
    assert gl.messages() == []


@on_gen9_and_gen11
def test_a_late_report_adds_the_switches_to_the_clock_and_to_nothing_else(start, device, unknowns):
    client = start(device, f"{unknowns},switch_report=late,quick_switch=0,rival=300us,"
                           "draw_time=5ms,rates=dense,mhz=600")
    gl = client.context()
    with gl.monitor(THREADS, "B0") as counts, gl.monitor("GPU Core Clocks",
                                                         "AVG GPU Core Frequency") as clocks:
        gl.draw()

    result, values = counts.check(), clocks.read()
    (span,), time_us = result.truth.spans, result["gpu_time"] / 1000
    switches_us = 8 * (span.end["preemptions"] - span.begin["preemptions"])
    assert values["GPU Core Clocks"] == pytest.approx(600 * (time_us + switches_us), rel=1e-3)
    assert values["AVG GPU Core Frequency"] == pytest.approx(600e6, rel=1e-3) and switches_us > 30


@pytest.mark.parametrize("device", ["skl", "icl"])
def test_stock_mesa_22_cuts_the_same_share_out(start, device):
    options = "rates=dense,draw_time=5ms,rival=300us,desktop=240"
    stock = start(device, options, driver=places.OLD_STOCK).context()
    ours = start(device, options).context()
    name = ours.client.log.metric_sets[RENDER].name
    results = []
    for gl in (stock, ours):
        gl.call("draw 30000 1")
        gl.finish()
        with gl.intel_query(gl.intel_queries()[name]) as query:
            gl.call("draw 30000 1")
        results.append(query.read())
        assert gl.client.state()["preemptions"] >= 8

    theirs, mine = results
    for counter in (THREADS, "FS Threads Dispatched", "Rasterized Pixels", "Sampler Texels",
                    "GTI Read Throughput"):
        assert mine[counter] == theirs[counter] > 0, counter
    # The two drivers' snapshots take different times.
    assert mine["GPU Core Clocks"] == pytest.approx(theirs["GPU Core Clocks"], rel=5e-3)


@on_gen12
def test_on_gen12_a_switch_costs_only_the_global_counters_and_harms_no_other_span(start, device,
                                                                                  unknowns):
    client = start(device, f"{unknowns},rates=dense,draw_time=2ms")
    gl = client.context()
    before = measure_draw(gl)
    client.set("preempt=1")
    with gl.monitor(THREADS, VERTICES) as per_context, full_monitor(gl, RENDER, "B0") as whole:
        gl.draw()
    gl.flush()
    after = measure_draw(gl)

    assert was_preempted(per_context.check())
    result = whole.check(Status.PREEMPTED)
    assert result[VERTICES] and result[THREADS] and result["gpu_time"] and not result["B0"]
    before.check()
    after.check()
    assert len(gl.messages()) == 1 and "switched to another context" in gl.messages()[0]


@pytest.mark.parametrize("runs_on", [0, 1])
def test_gen12s_clock_is_kept_only_if_it_stops_with_the_context(start, runs_on):
    gl = start("tgl", f"oar_clock_global={runs_on},rival=300us,draw_time=5ms").context()
    with gl.monitor("GPU Core Clocks", "EU Active", THREADS) as monitor:
        gl.draw()

    result = monitor.check(Status.PREEMPTED if runs_on else Status.EXACT)
    assert result[THREADS] > 0 and (result["EU Active"] == 0) == runs_on


@on_each
@pytest.mark.parametrize("gap", ["1ns", "40us", "1ms", "3s"])
@pytest.mark.parametrize("draw", ["20us", "300us"])
def test_anybody_gets_the_contexts_own_time_across_a_switch_of_any_length(start, device, unknowns,
                                                                          gap, draw):
    client = start(device, f"{unknowns},{FAST},paranoid=1,draw_time={draw},preempt_for={gap}")
    gl = client.context()
    with gl.monitor(VERTICES, INVOCATIONS) as monitor:
        client.set("preempt=1")
        gl.draw(5)
        gl.finish()
        client.set("preempt=1")
        gl.dispatch()

    result = monitor.check()
    assert result[VERTICES] == 15 and all(span.was_preempted for span in result.truth.spans)
    assert client.state()["stream_opens"] == 0


@pytest.mark.parametrize("rate_hz", [4_800_000, 12_000_000, 12_470_000, 13_010_000, 38_400_000])
@pytest.mark.parametrize("rival", ["0", "300us"])
def test_gen11s_context_clock_may_have_any_rate(start, rate_hz, rival):
    gl = start("icl", f"ctx_timestamp_hz={rate_hz},rival={rival},{FAST},rates=dense").context()
    for duration in ("30us", "3ms", "100ms"):
        measure_draw(gl, duration=duration).check()


@pytest.mark.parametrize("slice_us", [1, 3, 6, 10, 20, 50])
@pytest.mark.parametrize("rival", ["5us", "1ms"])
def test_a_rival_that_disturbs_gen11s_calibration_causes_no_wrong_value(start, slice_us, rival):
    gl = start("icl", f"timeslice={slice_us}us,rival={rival},draw_time=100us,speed=20").context()
    with gl.monitor(VERTICES) as monitor:
        gl.draw()

    values = monitor.read()
    if values["Result Status"] == Status.EXACT or slice_us == 50:
        monitor.check()
    else:
        assert (values["Result Status"], values["gpu_time"]) == (Status.PREEMPTED, 0)


def check_a_switch_before_each_command(gl, work, counters, command_limit):
    preempted = []
    for command in range(1, command_limit):
        gl.client.set(f"preempt_store={command}")
        with gl.monitor(*counters) as monitor:
            work()
        gl.finish()
        preempted.append(was_preempted(monitor.check()))

    assert any(preempted) and not preempted[-1]


@on_each
def test_a_switch_before_any_command_of_a_snapshot_gives_no_wrong_value(start, device, unknowns):
    client = start(device, f"{unknowns},rates=dense,preempt_for=30us")
    gl = client.context()
    counters = [THREADS] if has_reports_per_context(client) else ["GPU Core Clocks", "A0", "B0"]
    measure_draw(gl).check()
    check_a_switch_before_each_command(gl, gl.draw, [VERTICES, *counters], 70)


@on_each
def test_nor_does_one_in_a_compute_batch(start, device, unknowns):
    client = start(device, f"{unknowns},rates=dense,preempt_for=30us")
    gl = client.context()
    counters = [] if has_reports_per_context(client) else ["GPU Core Clocks", "A0"]
    check_a_switch_before_each_command(gl, gl.dispatch, [INVOCATIONS, *counters], 100)


@on_each
def test_spans_that_nothing_disturbs_are_never_flagged(start, device, unknowns):
    client = start(device, f"{unknowns},{FAST},heartbeat=0")
    gl = client.context()
    for step in range(24):
        client.set(f"next_draw={3**step // 2 + 1000}ns")
        with gl.monitor(VERTICES) as monitor:
            gl.draw()
        monitor.check()


@pytest.mark.parametrize("device", ["skl", "icl", "tgl"])
def test_a_span_that_was_not_switched_out_needs_no_system_call(start, device):
    client = start(device, "desktop=240")
    gl = client.context()
    measure_draw(gl).check()

    def calls_to_read_a_result():
        monitor = measure_draw(gl)
        gl.finish()
        before = client.state()
        monitor.read()
        return sum(client.state()[key] - before[key] for key in ("ioctl_total", "stream_reads"))

    # The driver's thread also makes calls, ten times a second.
    assert min(calls_to_read_a_result() for _ in range(10)) == 0


@pytest.mark.parametrize("device", ["skl", "icl", "tgl"])
@pytest.mark.parametrize("lost", ["0", "3us"])
def test_a_lite_restore_is_no_switch(start, device, lost):
    """A program that submits more work while its batch runs, as every GL program does."""
    client = start(device, f"resubmit_report=1,lite_restore={lost},rates=dense,heartbeat=0")
    gl = client.context()
    counters = [THREADS] if has_reports_per_context(client) else set_counters(gl, RENDER)
    measure_draw(gl).check()
    client.set("next_draw=1s")
    with gl.monitor(*counters, status=False) as monitor, gl.monitor(VERTICES) as timed:
        gl.draw()
    gl.flush()
    client.set("advance=100ms")
    gl.draw(times=3, flush=True)
    gl.finish()

    assert len(client.log.events("resubmit")) >= 3
    if lost == "0":
        timed.check()
    assert timed.read()["gpu_time"] == pytest.approx(1e9, rel=1e-3)
    if lost == "0" or not has_reports_per_context(client):
        assert monitor.check()[THREADS] > 0


@pytest.mark.parametrize("device", ["skl", "icl"])
@pytest.mark.parametrize("fault", ["lose_reports=3", "lose_every=4", "lose_buffer=1", "mute=1"])
def test_without_all_reports_a_switch_costs_the_counters_and_not_the_time(start, device, fault):
    client = start(device, "rates=dense")
    gl = client.context()
    measure_draw(gl).check()
    client.set(f"rival=300us,{fault}")

    result = measure_draw(gl, duration="10ms").check(Status.PREEMPTED)
    assert result[VERTICES] and not result[THREADS]
    assert result["gpu_time"] == pytest.approx(10e6, rel=0.01)


@pytest.mark.parametrize("device", ["skl", "icl"])
def test_a_long_batch_under_the_heartbeat_is_exact_and_is_not_reset(start, device):
    client = start(device, f"{FAST},rates=worst,draw_time=1s")
    gl = client.context()
    with full_monitor(gl) as monitor:
        gl.draw(times=14)

    result = monitor.check()
    (span,) = result.truth.spans
    assert result["gpu_time"] == pytest.approx(span.end["own"]["ns"] - span.begin["own"]["ns"],
                                               abs=1000)
    assert result["gpu_time"] > 14e9
    assert client.state()["preemptions"] > 0 and client.state()["resets"] == 0


def test_on_gen12_such_a_batch_keeps_its_time(start):
    client = start("tgl", f"{FAST},draw_time=1s")
    gl = client.context()
    with gl.monitor(THREADS) as monitor:
        gl.draw(times=14)

    assert monitor.check(Status.REPORTS_LOST)["gpu_time"] == pytest.approx(14e9, rel=1e-3)
    assert client.state()["preemptions"] > 0 and client.state()["resets"] == 0


@pytest.mark.parametrize("device", ["skl", "icl"])
def test_our_own_render_and_compute_batches_take_turns(start, device):
    client = start(device, "draw_time=5ms,rates=dense")
    gl = client.context()
    with full_monitor(gl, COMPUTE) as monitor:
        for _ in range(3):
            mixed_work(gl)

    assert monitor.check()[INVOCATIONS] > 0


@pytest.mark.parametrize("device", ["skl", "icl"])
@pytest.mark.parametrize("rival, status", [("preempt=1", Status.EXACT),
                                           ("rival=1ms", Status.PREEMPTED)])
def test_a_compute_batch_has_no_id_so_its_counters_survive_one_switch(start, device, rival, status):
    client = start(device, "draw_time=5ms,rates=dense")
    gl = client.context()
    with full_monitor(gl, COMPUTE) as monitor:
        client.set(rival)
        gl.dispatch()

    result = monitor.check(status)
    assert result[INVOCATIONS] and result["gpu_time"] and was_preempted(result)


def test_the_streams_filter_moves_to_the_context_that_measures(start):
    client = start("skl", "rival=1ms,draw_time=5ms")
    first, second = client.context(), client.context()
    for _ in range(2):
        for gl in (first, second):
            assert was_preempted(measure_draw(gl).check())
            gl.finish()


def test_it_also_leaves_an_idle_context_whose_monitor_is_active(start):
    client = start("skl", "rival=1ms,draw_time=5ms")
    splash, game = client.context(), client.context()
    measure_draw(splash).check()
    full_monitor(splash).begin()
    game.drain()
    time.sleep(0.2)
    assert was_preempted(measure_draw(game).check())


@pytest.mark.parametrize("device, subslices", [("icl", 8), ("icl-48", 6), ("ehl", 4)])
def test_gen11_keeps_all_its_subslices(start, device, subslices):
    client = start(device)
    measure_draw(client.context(), RENDER).check()

    assert client.state()["active_subslices"] == subslices
    assert client.log.events("draw")[-1]["subslices"] == subslices
