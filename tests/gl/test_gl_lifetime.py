# SPDX-License-Identifier: MIT
"""Monitors, contexts and memory that go away at the worst moment. The sanitizers find leaks."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.gl_cases import (COMPUTE, FAST, LONG, STATISTICS_GROUP, VERTICES, block_gpu,
                              full_monitor, measure_draw, mixed_work, release_gpu, wait_until)
from support.gl_client import ASAN, GL_INVALID_OPERATION, GL_OUT_OF_MEMORY, GLError
from support.true_values import Status


@pytest.mark.parametrize("gone", ["monitor", "context"])
@pytest.mark.parametrize("moment", ["active", "unsubmitted", "in flight"])
def test_the_unit_stays_on_until_the_gpu_is_past_the_last_snapshot(boot_every_driver, moment, gone):
    client = boot_every_driver()
    gl = client.context(thread=client.thread())
    monitor = measure_draw(gl)
    block_gpu(gl)

    monitor.begin()
    mixed_work(gl)
    if moment != "active":
        monitor.end()
    if moment == "in flight":
        gl.flush()

    def remove():
        if gone == "context":
            gl.destroy()
        else:
            monitor.delete()
            gl.flush()

    with ThreadPoolExecutor(1) as pool:
        removal = pool.submit(remove)
        try:
            # The blocker, mixed_work's first two batches and its last.
            wait_until(lambda: client.state()["queued_batches"] >= 4)
            assert client.state()["stream_enabled"]
        finally:
            release_gpu(client)
        removal.result()

    assert not client.state()["stream_open"]
    assert client.log.events("rpc", "stream_disable")[-1]["event"] == "stream_disable"
    assert all(event["written"] for event in client.log.events("rpc"))
    measure_draw(client.context()).check()
    state = client.close()
    assert (state["bos"], state["mappings"], state["stream_open"]) == (0, 0, False)


def test_a_deleted_monitor_or_context_does_not_disturb_the_others(boot_every_driver):
    client = boot_every_driver(f"{FAST},rates=worst")
    screen = client.screen()
    doomed, gl = client.context(screen), client.context(client.screen())
    measure_draw(doomed, duration=LONG)

    with full_monitor(gl) as survivor:
        gl.draw()
        inner = full_monitor(gl).begin()
        gl.draw()
        inner.delete()
        full_monitor(doomed).begin()
        doomed.draw()
        doomed.destroy()
        client.destroy_screen(screen)
        client.set(f"next_draw={LONG}")
        gl.draw()
    survivor.check()


def test_monitors_and_contexts_leave_nothing_behind(boot):
    client = boot("enable_cost=0")

    def use_context():
        gl = client.context()
        for _ in range(5):
            measure_draw(gl).delete()
        full_monitor(gl).begin()
        gl.draw()
        gl.destroy()

    def descriptors():
        return len(list(Path(f"/proc/{client.process.pid}/fd").iterdir()))

    use_context()
    before = descriptors(), client.state()["contexts"]
    for _ in range(3):
        use_context()
    assert (descriptors(), client.state()["contexts"]) == before


def test_deleting_the_last_monitor_frees_the_snapshot_memory(boot):
    client = boot()
    gl = client.context()

    def buffers_B():
        gl.finish()
        return client.state()["bo_bytes"]

    # crocus needs a second set of buffers if a batch is still running when it starts the next.
    # Long draws put that set into its cache before the monitor begins.
    client.set("draw_time=10ms")
    for _ in range(5):
        gl.draw()
        before_B = buffers_B()
    monitor = measure_draw(gl)
    monitor.check()
    assert buffers_B() > before_B
    monitor.delete()
    gl.flush()
    assert buffers_B() == before_B


def try_to_measure(gl):
    """Reaches every allocation that a monitor can need. Returns whether all went well."""
    outer, inner = full_monitor(gl), full_monitor(gl)
    well = True
    for monitor in (outer, inner):
        try:
            monitor.begin()
        except GLError as error:
            assert error.code == GL_INVALID_OPERATION
            well = False
        gl.draw()
    gl.dispatch()
    gl.flush()
    gl.client.set(f"next_draw={LONG}")
    gl.draw()

    for monitor in list(gl.active):
        monitor.end()
        result = monitor.check(Status.EXACT, Status.NO_MEMORY, Status.REPORTS_LOST)
        well &= result.status == Status.EXACT
    outer.delete()
    inner.delete()
    gl.finish()
    return well


@pytest.mark.parametrize("count", [1, 10**9], ids=["one", "all-from-then-on"])
def test_each_allocation_of_a_measurement_fails_in_turn(boot_sanitized, count):
    client = boot_sanitized("speed=10000,idle_speed=1,rates=worst,enable_cost=0")
    gl = client.context()
    assert gl.groups

    failures = 0
    for nth in itertools.count(1):
        client.fail_allocations(nth, count)
        well = try_to_measure(gl)
        if client.fail_allocations() < nth:
            break
        failures += not well
    assert well and failures >= 10


def test_each_allocation_of_the_set_up_fails_in_turn(boot_sanitized):
    client = boot_sanitized()
    for nth in itertools.count(1):
        screen = client.screen()
        gl = client.context(screen)
        client.fail_allocations(nth, 1)
        try:
            assert STATISTICS_GROUP in gl.intel_queries()
        except GLError as error:
            assert error.code == GL_INVALID_OPERATION
        made = client.fail_allocations()

        measure_draw(gl).check()
        gl.destroy()
        client.destroy_screen(screen)
        if made < nth:
            break
    assert nth > 5


@pytest.mark.parametrize("nth", [1, 2])
def test_no_memory_for_an_intel_query(start, nth):
    client = start("hsw", driver=ASAN)
    gl = client.context()
    kind = gl.intel_queries()[STATISTICS_GROUP]

    client.fail_allocations(nth, 1)
    with pytest.raises(GLError) as failure:
        gl.intel_query(kind)
    assert failure.value.code == GL_OUT_OF_MEMORY
    with gl.intel_query(kind) as query:
        gl.draw()
    query.check()
    gl.destroy()


@pytest.mark.parametrize("fault", ["fail_create=1", "fail_map=1"])
def test_no_memory_for_snapshots(boot_every_driver, fault):
    client = boot_every_driver()
    gl = client.context()
    monitor = full_monitor(gl)
    gl.draw()
    monitor.begin()
    gl.drain()

    client.set(fault)
    gl.draw()
    monitor.end()
    monitor.check(Status.NO_MEMORY)
    assert len(client.log.events("allocation_failed")) == 1
    assert len(gl.messages()) == 1 and "memory" in gl.messages()[0]
    measure_draw(gl).check()


def test_no_memory_for_the_stream(boot_every_driver):
    client = boot_every_driver()
    gl = client.context()
    earlier = measure_draw(gl)
    client.set("fail_stream=1")
    measure_draw(gl, COMPUTE).check(Status.NO_MEMORY)
    measure_draw(gl, COMPUTE).check()
    assert earlier.check()[VERTICES] > 0
