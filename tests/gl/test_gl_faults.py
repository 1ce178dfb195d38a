# SPDX-License-Identifier: MIT
"""A stream that misbehaves, a GPU that is reset, and a client that never flushes."""

import time

import pytest

from support.gl_cases import (COMPUTE, FAST, LONG, RENDER, VERTICES, block_gpu, full_monitor,
                              measure_draw, mixed_work, refine_context_clock, release_gpu,
                              set_counters, wait_until)
from support.true_values import Status

NO_BRIDGE = {
    "all-lost": "lose_reports=all",
    "ten-seconds-lost": "lose_after=10s,lose_for=10s",
    "buffer-lost": "lose_buffer=1",
    "buffer-always-lost": "lose_buffer=all",
    "never-arriving": "mute=1",
    "an-hour-late": "report_delay=1h",
    "always-interrupted": "eintr_reads=all",
}
BRIDGE_HOLDS = {
    "one-lost": "lose_reports=1",
    "every-third-lost": "lose_every=3",
    "a-little-late": "report_delay=20ms",
    "interrupted": "eintr_reads=50",
    "every-other-call-interrupted": "eintr_every=2",
    **{kind: f"malformed={kind}"
       for kind in ("zero-size", "short", "oversize", "unknown-type", "truncated")},
}
CURED = "lose_reports=0,lose_for=0,lose_buffer=0,mute=0,report_delay=0,eintr_reads=0"


@pytest.mark.parametrize("fault", NO_BRIDGE)
def test_a_long_span_without_its_reports_is_flagged_and_harms_no_other(boot_global, fault):
    client = boot_global(f"{FAST},rates=worst")
    gl = client.context()
    refine_context_clock(gl)
    before = measure_draw(gl)
    gl.finish()

    client.set(NO_BRIDGE[fault])
    long = measure_draw(gl, duration=LONG)
    if fault.startswith("buffer-"):
        # A read that finds the buffer lost restarts the OA unit, which rightly flags any span that
        # runs during that read. Submitting the next span reads, so let the GPU be idle by then.
        gl.finish()
    after = measure_draw(gl)
    gl.finish()
    long.poll_until_available()
    assert long.check(Status.REPORTS_LOST)[VERTICES] > 0
    before.check()
    after.check()
    assert len(gl.messages()) == 1 and "lost" in gl.messages()[0]

    # Reports land in order, so nothing passes those that are an hour late.
    if fault != "an-hour-late":
        client.set(CURED)
        measure_draw(gl, duration=LONG).check()


@pytest.mark.parametrize("fault", BRIDGE_HOLDS)
def test_a_long_span_with_enough_reports_is_exact(boot_global, fault):
    client = boot_global(f"{FAST},rates=worst")
    gl = client.context()
    refine_context_clock(gl)
    client.set(BRIDGE_HOLDS[fault])
    for _ in range(2):
        measure_draw(gl, duration=LONG).check()
    assert client.state()["stream_reads"] > 0


def test_on_gen11_a_lost_report_could_hide_a_switch_in_the_first_long_span(start):
    gl = start("icl", f"{FAST},heartbeat=0,lose_every=3").context()
    measure_draw(gl, duration=LONG).check(Status.REPORTS_LOST)


def test_short_spans_need_no_reports(boot):
    client = boot(",".join([*NO_BRIDGE.values(), "malformed=zero-size"]))
    gl = client.context()
    with full_monitor(gl) as monitor:
        mixed_work(gl)
    monitor.check()
    assert client.state()["stream_reads"] == 0


def test_a_waiting_read_has_a_deadline_too(boot):
    measure_draw(boot(f"{FAST},mute=1").context(), duration=LONG).check(Status.REPORTS_LOST)


def test_a_restart_of_the_unit_under_a_short_span_gives_no_wrong_value(boot_global):
    """Reading the stream for one monitor restarts the counters while the GPU measures another."""
    client = boot_global("rates=worst,long_count=2997,long_time=30ms")
    gl = client.context()
    long = measure_draw(gl, duration=LONG)
    with full_monitor(gl) as running:
        gl.draw(999)
    gl.flush()

    wait_until(lambda: client.state()["draws"] == 1)
    (draw,) = client.log.events("draw")
    left_ns = draw["ns"] + draw["duration_ns"] - client.state()["gpu_ns"]
    client.set(f"advance={left_ns + 100_000}ns,lose_buffer=1")
    long.check(Status.REPORTS_LOST)
    running.check(Status.EXACT, Status.REPORTS_LOST)


def test_a_buffer_that_overflowed_in_a_pause_costs_nothing(boot_global):
    client = boot_global(f"{FAST},rates=worst")
    gl = client.context()
    measure_draw(gl).check()
    client.set("advance=2h")
    time.sleep(0.05)  # a real pause passes on the CPU's clock too
    assert client.log.events("overflow")
    measure_draw(gl, duration=LONG).check()


def test_interrupted_ioctls_are_tried_again(boot):
    client = boot()
    gl = client.context()
    client.set("eintr_every=2")
    for symbol in (RENDER, COMPUTE):
        measure_draw(gl, symbol).check()


@pytest.mark.parametrize("work", ["draw", "dispatch"])
def test_a_reset_is_flagged_and_later_monitors_are_exact(boot, work):
    client = boot()
    gl = client.context()
    before = measure_draw(gl)
    gl.finish()

    client.set("reset=1")
    with full_monitor(gl) as hit, gl.monitor(VERTICES) as statistics:
        getattr(gl, work)()
    hit.poll_until_available()
    hit.check(Status.GPU_RESET)
    statistics.check(Status.GPU_RESET)

    # The kernel tells the driver of the reset by rejecting its next batch.
    with hit:
        getattr(gl, work)()
    hit.check(Status.GPU_RESET)

    with hit:
        mixed_work(gl)
    hit.check()
    before.check()
    assert len(gl.messages()) == 1 and "reset" in gl.messages()[0]


def test_a_reset_in_the_middle_of_a_measurement_or_of_a_batch(boot_global):
    client = boot_global()
    gl, bystander = client.context(), client.context()
    with full_monitor(bystander) as unharmed, full_monitor(gl) as across:
        bystander.draw()
        gl.draw()
        gl.finish()
        client.set("reset=2")
        with full_monitor(gl) as early:
            gl.draw()
        with full_monitor(gl) as late:
            gl.draw()
        for _ in range(3):
            gl.finish()
            gl.draw()
        bystander.draw()

    early.check()
    late.check(Status.GPU_RESET)
    across.check(Status.GPU_RESET)
    unharmed.check()


@pytest.mark.parametrize("unknowns", [0, 1])
@pytest.mark.parametrize("privilege", ["paranoid=0", "add_set=all,paranoid=1"])
def test_haswell_batches_pass_the_command_parser(start, privilege, unknowns):
    client = start("hsw", f"unknowns={unknowns},{privilege}")
    gl = client.context()
    for group in gl.groups.values():
        with gl.monitor(*group.listed) as monitor:
            mixed_work(gl)
        monitor.read()
    for kind in gl.intel_queries().values():
        with gl.intel_query(kind):
            mixed_work(gl)
    gl.finish()

    assert client.state()["rpcs"] > 0
    assert client.log.events("violation") == []


@pytest.mark.parametrize("duration", ["1ms", LONG])
def test_polling_never_blocks_and_needs_no_flush(boot_global, duration):
    client = boot_global("rates=worst")
    gl = client.context()
    measure_draw(gl).check()
    block_gpu(gl)

    client.set(f"next_draw={duration}")
    with gl.monitor(*set_counters(gl, RENDER)) as monitor:
        gl.draw()
    assert not any(monitor.available() for _ in range(200))
    state = client.state()
    assert (state["draws"], state["queued_batches"]) == (2, 2)

    release_gpu(client)
    client.set(FAST)
    monitor.poll_until_available()
    monitor.check()


def test_polling_does_not_wait_for_reports(boot_global):
    client = boot_global(f"{FAST},mute=1")
    gl = client.context()
    monitor = measure_draw(gl, duration=LONG)
    gl.finish()
    assert not monitor.available()
    monitor.poll_until_available()
    monitor.check(Status.REPORTS_LOST)


def test_a_result_does_not_wait_for_later_work_in_its_batch(boot):
    client = boot("long_count=2997,long_time=10min")
    gl = client.context()
    with full_monitor(gl) as monitor:
        gl.draw()
    gl.draw(999)

    monitor.check()
    assert client.state()["queued_batches"] == 1
    release_gpu(client)
