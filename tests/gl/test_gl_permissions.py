# SPDX-License-Identifier: MIT
"""No OA unit, or only a part of it: measurements say why, once, and statistics go on."""

import pytest

from support.gl_cases import (COMPUTE, FAST, INVOCATIONS, LONG, RENDER, STATISTICS_GROUP, VERTICES,
                              full_monitor, measure_draw, mixed_work)
from support.gl_client import INVOCATIONS_PER_GROUP
from support.true_values import Status

CURE = "dev.i915.perf_stream_paranoid=0"


@pytest.fixture(params=[0, 1], ids=["unknowns0", "unknowns1"])
def unprivileged(request, start):
    """A Haswell user without privilege, for whom someone else has uploaded sets."""
    return lambda options="", sets="all": start(
        "hsw", f"unknowns={request.param},add_set={sets},paranoid=1,{options}")


@pytest.mark.parametrize("synchronous", [False, True], ids=["async-debug", "sync-debug"])
@pytest.mark.parametrize("fault, cure, status, words", [
    ("oa_held=1", "oa_held=0", Status.HELD, "another process"),
    ("paranoid=1", "paranoid=0", Status.DENIED, CURE),
], ids=["held", "permission-lost"])
def test_no_unit_is_flagged_and_explained_once(boot, fault, cure, status, words, synchronous):
    client = boot()
    gl = client.context(synchronous_debug=synchronous)
    monitor = full_monitor(gl)

    client.set(fault)
    for _ in range(3):
        with monitor:
            mixed_work(gl)
        monitor.poll_until_available()
        assert monitor.check(status)[VERTICES] > 0
    (message,) = gl.messages()
    assert words in message and client.warnings() == [message]

    client.set(cure)
    with monitor:
        mixed_work(gl)
    monitor.check()


def test_permission_lost_under_an_open_stream_costs_only_the_next_set(boot_global):
    client = boot_global()
    gl = client.context()
    measure_draw(gl).check()
    client.set("paranoid=1")
    measure_draw(gl).check()
    measure_draw(gl, COMPUTE).check(Status.DENIED)


def test_without_permission_oa_groups_are_hidden_and_statistics_work(boot):
    client = boot("paranoid=1")
    gl = client.context()
    assert list(gl.groups) == [STATISTICS_GROUP, "Monitor Status", "Portable Metrics"]
    assert len(client.warnings()) == 1

    everything = [each for group in gl.groups.values() for each in group.listed]
    for _ in range(2):
        with gl.monitor(*everything) as monitor:
            mixed_work(gl)
        assert monitor.check()[VERTICES] > 0
    (message,) = gl.messages()
    assert CURE in message and client.warnings() == [message]


def test_a_capable_process_needs_no_sysctl(boot):
    client = boot("paranoid=1,capable=1")
    measure_draw(client.context()).check()
    assert client.warnings() == []


def test_sets_in_the_kernel_are_of_no_use_to_an_unprivileged_gen8_user(start):
    groups = start("chv", "add_set=all,paranoid=1").context().groups
    assert list(groups) == [STATISTICS_GROUP, "Monitor Status", "Portable Metrics"]


def test_the_per_context_stream_is_exact(unprivileged):
    client = unprivileged(f"{FAST},foreign=2s,rates=worst")
    gl = client.context()
    for symbol in (RENDER, COMPUTE):
        with full_monitor(gl, symbol) as monitor:
            gl.draw(times=3, flush=True)
            gl.clear()
            gl.blit()
        monitor.check()
        measure_draw(gl, symbol, LONG).check()

    assert all(event["ctx"] for event in client.log.events("stream_open"))
    assert client.warnings() == []


def test_compute_that_the_per_context_stream_misses_is_flagged(unprivileged):
    gl = unprivileged().context()
    with full_monitor(gl) as monitor:
        gl.draw()
        gl.dispatch(50)
    assert monitor.check(Status.COMPUTE_UNCOUNTED)[INVOCATIONS] == 50 * INVOCATIONS_PER_GROUP
    assert len(gl.messages()) == 1 and CURE in gl.messages()[0]

    # A barrier goes into the compute batch too, but there is nothing in it to count.
    gl.dispatch()
    with monitor:
        gl.draw()
        gl.barrier()
    monitor.check()


def test_the_per_context_stream_serves_contexts_in_turn_but_not_at_once(unprivileged):
    client = unprivileged()
    first, second = client.context(), client.context(client.screen())
    for monitor in [measure_draw(gl) for gl in (first, second, first)]:
        monitor.check()

    with full_monitor(first) as earlier:
        first.draw()
        measure_draw(second).check(Status.BUSY)
        first.draw()
    earlier.check()


def test_only_the_sets_in_the_kernel_can_be_had(unprivileged):
    gl = unprivileged(sets=COMPUTE).context()
    measure_draw(gl, RENDER).check(Status.DENIED)
    with gl.monitor("GPU Core Clocks", "VS Threads Dispatched") as monitor:
        gl.draw()
    assert monitor.check().truth.set == COMPUTE


@pytest.mark.parametrize("rival", [f"remove_set={RENDER}", f"reuse_id={RENDER}",
                                   f"squat_set={RENDER}", "race_open=remove", "race_open=reuse"])
def test_a_set_that_is_taken_away_and_cannot_be_put_back_is_flagged(unprivileged, rival):
    client = unprivileged()
    gl = client.context()
    assert gl.groups
    client.set(rival)
    measure_draw(gl).check(Status.DENIED)
    measure_draw(gl, COMPUTE).check()


def test_the_per_context_stream_follows_a_replaced_context(unprivileged):
    client = unprivileged()
    gl = client.context()
    measure_draw(gl).check()

    client.set("reset=1")
    measure_draw(gl).check(Status.GPU_RESET)
    # The kernel tells the driver of the reset by rejecting its next batch.
    measure_draw(gl).check(Status.GPU_RESET)
    measure_draw(gl).check()
    assert len({event["ctx"] for event in client.log.events("stream_open")}) == 2
