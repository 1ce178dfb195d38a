# SPDX-License-Identifier: MIT
"""Values read through GL_AMD_performance_monitor, against the simulator's true totals."""

from pathlib import Path

import pytest

from support import true_values
from support.gl_cases import (INVOCATIONS, IRIS_DEVICES, OA_DEVICES, PLATFORMS, RENDER,
                              STATISTICS_GROUP, VERTICES, full_monitor, has_reports_per_context,
                              measure_draw, mixed_work)
from support.gl_client import INVOCATIONS_PER_GROUP

GL_BLACKHOLE_RENDER_INTEL = 0x83FC


@pytest.mark.parametrize("rates", ["model", "dense"])
@pytest.mark.parametrize("device", OA_DEVICES)
def test_every_counter_of_every_set_is_exact(start, device, rates):
    client = start(device, f"rates={rates}")
    gl = client.context()
    others = [*gl.groups["Monitor Status"].listed, *gl.groups["Raw Counters"].listed]

    for symbol, metric_set in client.log.metric_sets.items():
        gl.draw()
        with full_monitor(gl, symbol, *others) as monitor:
            mixed_work(gl)
        gl.draw()

        result = monitor.check()
        assert result.truth.set == symbol
        assert all(each.minimum <= result[each.name] <= each.maximum
                   for each in monitor.selected.values())
        assert set(result.values) >= {each.name for each in metric_set.offered(client.log.device)}
        monitor.delete()


@pytest.mark.parametrize("device", OA_DEVICES)
def test_uploaded_registers_are_the_xmls(start, device):
    client = start(device)
    gl = client.context()
    for symbol in client.log.metric_sets:
        # A raw counter asks for this very set, even if the loaded one has all the others.
        with full_monitor(gl, symbol, "B0"):
            gl.draw()
    gl.finish()

    def as_stored(writes):
        """The kernel clears GEN8_ST_PO_DISABLE and HSW_WAIT_FOR_RC6_EXIT_ENABLE, with masks."""
        stripped = {0xe180: 0x20002000, 0x20cc: 0x00010001}
        return [[address, value & ~stripped.get(address, 0)] for address, value in writes]

    uploads = [(event["uuid"], event["mux"], event["boolean"], event["flex"])
               for event in client.log.events("config_add")]
    assert uploads == [
        (each.guid, as_stored(each.mux_writes(client.log.device)),
         as_stored(each.boolean_writes), as_stored(each.flex_writes))
        for each in client.log.metric_sets.values()]


@pytest.mark.parametrize("device", PLATFORMS)
def test_portable_metrics_are_exact(start, device):
    gl = start(device, "rates=dense").context()
    for counter in gl.groups["Portable Metrics"].listed:
        with gl.monitor(counter) as monitor:
            mixed_work(gl)
        assert monitor.check()[counter.name] > 0


@pytest.mark.parametrize("device", PLATFORMS)
def test_statistics_follow_the_commands(start, device):
    client = start(device)
    gl = client.context()
    with gl.monitor(*gl.groups[STATISTICS_GROUP].listed) as monitor:
        gl.draw(5)
        gl.draw(7, instances=11)
        gl.draw(13, indexed=True, instances=2)
        gl.dispatch(9)

    result = monitor.check()
    assert result["N primitives submitted"] == 5 + 7 * 11 + 13 * 2
    assert result[VERTICES] == 3 * result["N primitives submitted"]
    assert result[INVOCATIONS] == 9 * INVOCATIONS_PER_GROUP
    assert client.state()["stream_opens"] == 0


@pytest.mark.parametrize("device", [each for each in PLATFORMS if each != "tgl"])
def test_nested_and_overlapping_monitors(start, device):
    gl = start(device, "rates=dense").context()
    outer, inner, overlapping = (full_monitor(gl, RENDER, "Wall Time") for _ in range(3))
    statistics = gl.monitor(VERTICES)

    for step in (outer.begin, inner.begin, statistics.begin, inner.end, overlapping.begin,
                 gl.flush, outer.end, statistics.end, overlapping.end):
        step()
        gl.draw()
        gl.dispatch()

    for monitor in (inner, overlapping, statistics, outer):
        monitor.check()


@pytest.mark.parametrize("device", PLATFORMS)
def test_monitors_back_to_back_and_many_deep(start, device):
    gl = start(device).context()
    monitors = [full_monitor(gl) for _ in range(60)]
    for monitor in monitors[:30]:
        with monitor:
            gl.draw()
    for step in [each.begin for each in monitors[30:]] + [each.end for each in monitors[30:]]:
        step()
        gl.draw()

    for monitor in monitors:
        monitor.check()


@pytest.mark.parametrize("device", PLATFORMS)
def test_batches_that_fill_up_split_a_measurement(start, device):
    gl = start(device).context()
    # iris's batches are larger than crocus's, and its draws smaller.
    scale = 10 if device in IRIS_DEVICES else 1
    with full_monitor(gl) as monitor:
        gl.draw(times=2000 * scale)
        if not has_reports_per_context(gl.client):
            gl.dispatch(times=500 * scale)
    assert monitor.check()["Span Count"] > 4


@pytest.mark.parametrize("device", PLATFORMS)
def test_a_monitor_around_nothing_counts_no_work(start, device):
    gl = start(device).context()
    gl.draw()
    with full_monitor(gl) as monitor:
        pass
    gl.draw()

    result = monitor.check()
    assert (result[VERTICES], result["VS Threads Dispatched"], result["Span Count"]) == (0, 0, 1)


@pytest.mark.parametrize("device", PLATFORMS)
def test_a_monitor_is_read_twice_used_again_and_restarted(start, device):
    gl = start(device).context()
    monitor = measure_draw(gl)
    assert monitor.check().values == monitor.read()

    with monitor:
        gl.draw()
    with monitor:
        gl.draw()
    monitor.check()

    with monitor:
        gl.draw()
        monitor.select(VERTICES)  # makes Mesa start the measurement again
        gl.draw()
    monitor.check()


@pytest.mark.parametrize("device", PLATFORMS)
def test_work_that_blackhole_rendering_drops_is_no_failure(start, device):
    gl = start(device).context()
    with full_monitor(gl) as monitor:
        gl.draw()
        gl.call("enable", GL_BLACKHOLE_RENDER_INTEL)
        gl.call("draw 3000 1")
        gl.flush()
        gl.call("disable", GL_BLACKHOLE_RENDER_INTEL)
        gl.draw()
    monitor.check()


@pytest.mark.parametrize("threaded", [True, False])
def test_the_threaded_context_is_on_and_can_be_turned_off(start, threaded):
    client = start("hsw", environment={"GALLIUM_THREAD": str(int(threaded))})
    measure_draw(client.context()).check()

    names = [path.read_text() for path in Path(f"/proc/{client.process.pid}/task").glob("*/comm")]
    assert any("gdrv" in name for name in names) == threaded


def test_the_judge_refuses_wrong_values_and_other_work(start):
    client = start("hsw")
    gl = client.context()
    with full_monitor(gl) as monitor:
        first = gl.draw()
        gl.draw()
    outside = gl.draw()
    gl.finish()
    values = monitor.check().values

    for name in ("GPU Core Clocks", "GPU Time Elapsed", "EU Active", VERTICES, "Span Count"):
        with pytest.raises(AssertionError):
            true_values.check(client.log, {**values, name: values[name] + 1}, monitor.work,
                              client.issued)
    for work in ({first.key: 1}, {**monitor.work, outside.key: 1}):
        with pytest.raises(AssertionError):
            true_values.check(client.log, values, work, client.issued)
