# SPDX-License-Identifier: MIT
"""Gen12's report command reads a unit that counts one context, and gives zeros anywhere else."""

import time

import pytest

from support.gl_cases import (COMPUTE, FAST, INVOCATIONS, RENDER, STATISTICS_GROUP, VERTICES,
                              block_gpu, full_monitor, measure_draw, release_gpu, wait_until)
from support.true_values import Status

THREADS = "VS Threads Dispatched"
UNPRIVILEGED = "paranoid=1,add_set=all"


@pytest.fixture(params=[("tgl", 0), ("adl", 1)], ids=lambda each: "{}-unknowns{}".format(*each))
def boot(request, start):
    device, unknowns = request.param
    return lambda options="": start(
        device, f"unknowns={unknowns},oag_reads_refused=0,rates=dense,{options}")


def blank_reports(client):
    return [event for event in client.log.events("rpc") if event["zeroed"]]


def test_compute_costs_the_per_context_counters_and_leaves_the_rest(boot):
    client = boot()
    gl = client.context()
    with gl.monitor("CS Threads Dispatched", THREADS, INVOCATIONS, VERTICES) as monitor:
        gl.draw()
        gl.dispatch()

    result = monitor.check(Status.COMPUTE_UNCOUNTED)
    assert result[INVOCATIONS] and result[VERTICES] and result["gpu_time"]
    measure_draw(gl, COMPUTE).check()
    assert blank_reports(client) == []


def test_compute_is_counted_by_the_global_counters(boot):
    gl = boot().context()
    with gl.monitor("B0", "C0", INVOCATIONS) as monitor:
        gl.draw()
        gl.dispatch()

    result = monitor.check()
    assert result["B0"] and result[INVOCATIONS] and result["Span Count"] == 2


def test_a_barrier_is_no_compute(boot):
    gl = boot().context()
    gl.dispatch()
    with full_monitor(gl) as monitor:
        gl.draw()
        gl.barrier()
    monitor.check()


def test_a_second_context_is_busy_while_the_first_measures_and_then_gets_its_turn(boot):
    client = boot("heartbeat=0")
    first, second = client.context(), client.context()
    holder = full_monitor(first).begin()
    block_gpu(first)
    refused = measure_draw(second)
    release_gpu(client)
    assert refused.read()["Result Status"] == Status.BUSY and refused.read()[VERTICES] > 0
    holder.delete()

    measure_draw(second).check()
    measure_draw(first).check()
    assert blank_reports(client) == []


def test_an_idle_context_gives_the_unit_up_and_takes_it_back_when_it_draws_again(boot):
    client = boot()
    splash, game = client.context(), client.context(thread=client.thread())
    with full_monitor(splash) as idle:
        splash.draw()
        splash.finish()
        splash.draw()
        splash.drain()
        time.sleep(0.2)
        for _ in range(3):
            measure_draw(game).check()

    assert idle.check()[THREADS] > 0
    measure_draw(game).check()
    assert blank_reports(client) == []


@pytest.mark.parametrize("clock_runs", [0, 1])
def test_a_blank_report_is_known_by_its_a_counters(boot, clock_runs):
    client = boot(f"blank_clock_runs={clock_runs},reset_stops_oa=1,rpc_off_hangs=0")
    gl = client.context()
    measure_draw(gl).check()
    client.set("foreign_reset=1")
    wait_until(lambda: client.state()["resets"])

    for status in (Status.REPORTS_LOST, Status.EXACT):
        with gl.monitor(THREADS, "GPU Core Clocks") as monitor:
            gl.draw()
        monitor.check(status)
    assert blank_reports(client)


def test_under_the_guc_the_stream_is_opened_once_and_on_an_idle_context(start):
    client = start("adl", "next_draw=1500ms")
    gl = client.context()
    gl.draw()
    gl.flush()

    measure_draw(gl).check()
    assert client.state()["ioctls"]["PERF_OPEN"] == 1


def test_global_counters_that_a_batch_cannot_read_never_pass_as_zeros(boot):
    client = boot("oag_reads_refused=1")
    gl = client.context()
    for _ in range(3):
        assert measure_draw(gl).check(Status.UNREADABLE)[THREADS] > 0
    with gl.monitor(THREADS) as monitor:
        gl.draw()

    monitor.check()
    assert client.state()["stream_opens"] <= 2


def test_a_cause_that_costs_more_outranks_unreadable(boot):
    gl = boot("oag_reads_refused=1").context()
    with full_monitor(gl) as monitor:
        gl.draw()
        gl.finish()
        gl.dispatch()
    monitor.check(Status.COMPUTE_UNCOUNTED)


@pytest.mark.parametrize("reset", ["foreign_reset=1", "full_reset=1"])
@pytest.mark.parametrize("stops", [0, 1])
def test_another_processs_reset_costs_at_most_one_measurement(boot, reset, stops):
    client = boot(f"reset_stops_oa={stops}")
    gl = client.context()
    measure_draw(gl).check()
    client.set(reset)
    gl.draw()
    gl.finish()

    measure_draw(gl).check(*[Status.EXACT] + [Status.REPORTS_LOST, Status.UNREADABLE] * stops)
    measure_draw(gl).check()


@pytest.mark.parametrize("hidden", [0, 1])
def test_global_counters_that_a_reset_has_stopped_are_no_zeros(boot, hidden):
    client = boot(f"reset_stops_oa=1,rpc_off_hangs=0,oag_clock_hidden={hidden}")
    gl = client.context()
    measure_draw(gl).check()
    client.set("foreign_reset=1")
    wait_until(lambda: client.state()["resets"])

    for statuses in ([Status.REPORTS_LOST], [Status.EXACT]):
        with gl.monitor("B0") as monitor:
            gl.draw()
        monitor.check(*statuses)


def test_a_span_is_exact_up_to_the_wrap_of_what_it_needs_and_flagged_beyond(boot):
    """The stream's reports are of the other unit, so they cannot bridge a wrap."""
    client = boot(f"{FAST},rates=worst,heartbeat=0")
    gl = client.context()
    statuses = {name: [] for name in ("A0", "A32", "B0")}
    for step in range(16):
        for name, seen in statuses.items():
            client.set(f"next_draw={int(100 * 1.3**step)}ms")
            with gl.monitor(name) as monitor:
                gl.draw()
            seen.append(monitor.check(Status.EXACT, Status.REPORTS_LOST).status)

    for name, seen in statuses.items():
        assert seen == sorted(seen) and seen[0] != seen[-1], name
    assert statuses["A0"].count(Status.EXACT) > statuses["A32"].count(Status.EXACT)


def test_a_long_measurement_of_short_batches_is_exact(boot):
    gl = boot(f"{FAST},rates=worst,heartbeat=0,draw_time=200ms").context()
    with full_monitor(gl) as monitor:
        gl.draw(times=150, flush=True)

    assert monitor.check()["GPU Time Elapsed"] // 10**9 == 30


def test_an_unprivileged_user_gets_the_a_counters_of_the_sets_in_the_kernel(boot):
    client = boot(UNPRIVILEGED)
    gl = client.context()
    listed = gl.groups[client.log.metric_sets[RENDER].name].counters

    assert measure_draw(gl).check()[THREADS] > 0
    assert "EU Active" in listed and "GTI Read Throughput" not in listed
    (stream,) = client.log.events("stream_open")
    assert stream["ctx"] and not stream["samples"]


def test_preemption_spares_an_unprivileged_users_a_counters_and_time(boot):
    gl = boot(f"{UNPRIVILEGED},rival=1ms,draw_time=5ms").context()
    with gl.monitor(THREADS) as monitor:
        gl.draw()

    result = monitor.check()
    assert result[THREADS] > 0 and result["gpu_time"] == pytest.approx(5e6, rel=0.01)
    assert gl.client.state()["preemptions"] > 0


def test_without_a_set_in_the_kernel_an_unprivileged_user_has_the_statistics(boot):
    client = boot("paranoid=1")
    gl = client.context()
    with gl.monitor(*gl.groups[STATISTICS_GROUP].listed) as monitor:
        gl.draw()

    assert monitor.check()[VERTICES] > 0
    assert client.log.metric_sets[RENDER].name not in gl.groups
