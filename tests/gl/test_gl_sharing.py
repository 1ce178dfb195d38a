# SPDX-License-Identifier: MIT
"""One GPU and one OA unit, shared by batches, contexts, screens, threads and processes."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from support import places
from support.gl_cases import (COMPUTE, FAST, INVOCATIONS, LONG, RENDER, VERTICES, among_contexts,
                              full_monitor, measure_draw, mixed_work)
from support.gl_client import INVOCATIONS_PER_GROUP
from support.true_values import Status


def test_another_process_between_our_batches_is_not_counted(boot):
    client = boot("foreign=3ms")
    gl = client.context()
    with full_monitor(gl, RENDER, "Wall Time") as monitor:
        for _ in range(3):
            mixed_work(gl)

    result = monitor.check()
    assert result["GPU Time Elapsed"] < 3_000_000
    assert result["Wall Time"] > (result["Span Count"] - 1) * 3_000_000


def test_another_process_around_our_long_batches_is_not_counted(boot_global):
    gl = boot_global(f"{FAST},foreign=20s,draw_time=10s,rates=worst").context()
    with full_monitor(gl) as monitor:
        gl.draw(times=3, flush=True)
    assert monitor.check()["GPU Time Elapsed"] // 10**9 == 30


@pytest.mark.parametrize("mixed", [False, True], ids=["alone", "mixed"])
def test_compute_is_counted(boot_global, mixed):
    gl = boot_global().context()
    gl.dispatch(1000)
    with full_monitor(gl, COMPUTE) as monitor:
        for groups in (100, 200, 300):
            gl.dispatch(groups)
            if mixed:
                gl.draw()
                gl.barrier()
                gl.blit()
                gl.clear()
    gl.dispatch(2000)

    result = monitor.check()
    assert result[INVOCATIONS] == 600 * INVOCATIONS_PER_GROUP
    assert result["CS Threads Dispatched"] >= 600
    assert (result[VERTICES] > 0) == mixed


@pytest.mark.parametrize("screens", [1, 2])
def test_two_contexts_in_turn_get_their_own_values(boot_global, screens):
    client = boot_global()
    contexts = [client.context(), client.context(client.screen() if screens == 2 else None)]
    monitors = [full_monitor(gl).begin() for gl in contexts]
    for gl in contexts * 3:
        mixed_work(gl)
    for monitor in monitors:
        monitor.end()

    for monitor in monitors + [measure_draw(gl) for gl in contexts * 2]:
        monitor.check()
    assert client.state()["stream_opens"] == 1


def on_threads(client, screens, job):
    """Runs job(context, number) on three threads at once, and joins the lists that they return."""
    contexts = [client.context(client.screen() if number < screens else None, client.thread())
                for number in range(3)]
    assert client.log.metric_sets
    with ThreadPoolExecutor(len(contexts)) as pool:
        return sum(pool.map(job, contexts, range(len(contexts))), [])


@pytest.mark.parametrize("screens", [1, 3])
def test_contexts_on_threads_get_their_own_values(boot_every_driver, screens):
    client = boot_every_driver(f"{FAST},long_count=2997,long_time={LONG},rates=worst")

    def job(gl, number):
        monitors = []
        for round in range(6):
            with full_monitor(gl) as monitor:
                mixed_work(gl)
                if round == 3:
                    gl.draw(999 if number == 0 else None)
            if round % 2:
                monitor.poll_until_available()
            monitor.read()
            monitors.append(monitor)
        return monitors

    for monitor in on_threads(client, screens, job):
        monitor.check(*among_contexts(client))


def test_threads_that_fight_over_the_set_are_exact_or_busy(boot_every_driver):
    client = boot_every_driver("enable_cost=0")

    def job(gl, number):
        results = []
        for round in range(12):
            monitor = measure_draw(gl, (RENDER, COMPUTE)[(number + round) % 2])
            if round % 3 < 2:
                results.append((monitor.read(), monitor.work))
            monitor.delete()
        return results

    results = on_threads(client, 2, job)
    statuses = [client.judge(values, work, Status.BUSY, *among_contexts(client)).status
                for values, work in results]
    assert Status.EXACT in statuses
    measure_draw(client.context()).check()


@pytest.mark.parametrize("place", ["context", "another context", "another screen"])
def test_a_second_set_at_once_is_busy_and_the_first_stays_exact(boot_global, place):
    client = boot_global()
    first = second = client.context()
    if place != "context":
        second = client.context(client.screen() if place == "another screen" else None)

    with full_monitor(first, RENDER) as earlier:
        first.draw()
        later = measure_draw(second, COMPUTE)
        first.draw()

    assert later.check(Status.BUSY)[VERTICES] > 0
    earlier.check()
    assert len(second.messages()) == 1 and "busy" in second.messages()[0]
    with later:
        second.draw()
    later.check()


def test_a_set_stays_while_another_thread_has_yet_to_submit_its_snapshots(boot):
    client = boot()
    first, second = client.context(), client.context(thread=client.thread())
    with full_monitor(first, RENDER) as earlier:
        first.draw()
    first.drain()

    measure_draw(second, COMPUTE).check(Status.BUSY)
    first.flush()
    measure_draw(second, COMPUTE).check()
    earlier.check()


@pytest.mark.parametrize("contexts", [1, 2])
def test_a_new_set_leaves_unread_monitors_of_the_old_one_exact(boot_global, contexts):
    client = boot_global(f"speed=300,idle_speed=1,long_count=2997,long_time={LONG},rates=worst")
    all_contexts = [client.context() for _ in range(contexts)]
    monitors = []
    for turn, symbol in enumerate([RENDER, COMPUTE, RENDER, COMPUTE]):
        gl = all_contexts[turn % contexts]
        for _ in range(3):
            with full_monitor(gl, symbol) as monitor:
                gl.draw(999 if not monitors else None)
                gl.dispatch()
            monitors.append((monitor, symbol))

    first_reading = [monitor.check() for monitor, _ in monitors]
    assert [result.truth.set for result in first_reading] == [symbol for _, symbol in monitors]
    measure_draw(gl, COMPUTE).check()
    assert [monitor.read() for monitor, _ in monitors] == [each.values for each in first_reading]


def test_two_real_processes_take_turns(boot, tmp_path):
    shared = {"CROCUS_SIM_ROOT": str(tmp_path / "machine")}
    first, second = (boot(environment=shared).context() for _ in range(2))

    holder = measure_draw(first)
    holder.check()
    measure_draw(second).check(Status.HELD)
    holder.delete()
    first.flush()
    measure_draw(second).check()
    assert second.client.log.events("config_add") == []


@pytest.mark.parametrize("device", ["hsw", "bdw-gt3", "chv", "kbl", "icl", "tgl"])
def test_sets_that_stock_mesa_uploaded_are_used_as_they_are(start, tmp_path, device):
    shared = {"CROCUS_SIM_ROOT": str(tmp_path / "machine")}
    assert start(device, driver=places.STOCK, environment=shared).context().intel_queries()

    client = start(device, environment=shared)
    gl = client.context()
    for symbol in client.log.metric_sets:
        measure_draw(gl, symbol).check()
    assert client.log.events("config_add", "config_remove") == []


@pytest.mark.parametrize("rival", [f"remove_set={RENDER}", f"reuse_id={RENDER}",
                                   f"squat_set={RENDER}", "race_open=remove", "race_open=reuse",
                                   f"remove_set={RENDER},race_add=1"])
@pytest.mark.parametrize("moment", ["closed", "open"])
def test_another_process_meddles_with_the_set(boot_global, moment, rival):
    client = boot_global("rates=dense")
    gl = client.context()
    monitor = measure_draw(gl)
    if moment == "closed":
        monitor.delete()
        gl.flush()

    client.set(rival)
    for symbol in (RENDER, COMPUTE, RENDER):
        assert measure_draw(gl, symbol).check().truth.set == symbol
