# SPDX-License-Identifier: MIT
"""What GL_AMD_performance_monitor lists, and which counters can be measured together."""

import struct

import pytest

from support import places
from support.gl_cases import (COMPUTE, OA_DEVICES, PLATFORMS, RENDER, STATISTICS_GROUP, VERTICES,
                              set_counters)
from support.gl_client import GL_INVALID_OPERATION, GLError
from support.gl_queries import GL_FLOAT, GL_PERCENTAGE_AMD, GL_UNSIGNED_INT64_AMD

FLOAT_MAX = struct.unpack("f", b"\xff\xff\x7f\x7f")[0]


def type_and_range(counter, device):
    # A frequency over a short span can pass its maximum, so GL promises none.
    maximum = None if counter.units == "hz" else counter.maximum(device)
    if counter.data_type == "uint64":
        return GL_UNSIGNED_INT64_AMD, 0, maximum or 2**64 - 1
    return GL_PERCENTAGE_AMD if counter.units == "percent" else GL_FLOAT, 0, maximum or FLOAT_MAX


@pytest.mark.parametrize("device", OA_DEVICES)
def test_groups_are_intels_sets_complete_with_true_types_and_ranges(start, device):
    client = start(device)
    groups = client.context().groups
    sets, gpu = client.log.metric_sets.values(), client.log.device

    assert list(groups) == [*(each.name for each in sets), STATISTICS_GROUP, "Monitor Status",
                            "Raw Counters", "Portable Metrics"]
    for each in sets:
        assert [(counter.name, counter.type, counter.minimum, counter.maximum)
                for counter in groups[each.name].listed] == [
                    (counter.name, *type_and_range(counter, gpu)) for counter in each.offered(gpu)]
    assert list(groups["Monitor Status"].counters) == ["Result Status", "Wall Time", "Span Count"]

    kinds = {}
    for group in groups.values():
        assert group.max_active == len(group.listed) == len(group.counters)
        for counter in group.listed:
            kind = counter.type, counter.minimum, counter.maximum
            assert kinds.setdefault(counter.name, kind) == kind


@pytest.mark.parametrize("device", PLATFORMS)
def test_ids_are_the_same_in_every_context_screen_and_run(start, device):
    client = start(device)
    first = client.context().groups
    assert client.context().groups == first
    assert client.context(client.screen(), client.thread()).groups == first
    assert start(device, "add_set=all").context().groups == first


@pytest.mark.parametrize("device", PLATFORMS)
def test_statistics_keep_stock_mesas_names(start, device):
    stock = start(device, driver=places.STOCK).context().intel_queries()[STATISTICS_GROUP]
    ours = start(device).context().groups[STATISTICS_GROUP]
    assert sorted(ours.counters) == sorted(counter.name for counter in stock.counters)


def test_a_program_that_asks_for_no_counters_never_touches_perf(start):
    client = start("hsw")
    gl = client.context()
    gl.draw()
    gl.finish()

    state = client.state()
    assert (state["perf_ioctls"], state["perf_file_opens"], state["rpcs"]) == (0, 0, 0)


def own_counter(gl, symbol):
    """A counter from the set's mux that no other set lists."""
    sets = gl.client.log.metric_sets
    elsewhere = {counter.name for each in sets.values() if each.symbol != symbol
                 for counter in each.counters.values()}
    equations = {each.name: each.equation.split() for each in sets[symbol].counters.values()}
    return next(counter for counter in set_counters(gl, symbol)
                if counter.name not in elsewhere and {"B", "C"} & set(equations[counter.name]))


@pytest.mark.parametrize("device", PLATFORMS)
def test_counters_from_the_groups_of_different_sets_share_one_set(start, device):
    gl = start(device, "rates=dense").context()
    wanted = own_counter(gl, "ComputeExtended" if device == "hsw" else "RasterizerAndPixelBackend")
    render = {counter.name: counter for counter in set_counters(gl, RENDER)}
    compute = {counter.name: counter for counter in set_counters(gl, COMPUTE)}

    with gl.monitor(wanted, render["GPU Core Clocks"], compute["GPU Core Clocks"],
                    render["GPU Busy"], compute["VS Threads Dispatched"], VERTICES) as monitor:
        gl.draw()
    result = monitor.check()
    assert list(gl.client.log.metric_sets).index(result.truth.set) == wanted.group


@pytest.mark.parametrize("device", PLATFORMS)
def test_a_name_means_the_same_under_whichever_set_supplies_it(start, device):
    """One draw, measured under each set with all the foreign counters that it accepts."""
    client = start(device, "draw_time=1s,speed=1000,idle_speed=1,enable_cost=0")
    gl = client.context()
    home = {counter.name: counter for counter in set_counters(gl, RENDER)}

    def measure(*counters):
        with gl.monitor(*counters) as monitor:
            gl.call("draw 30000 1")
        values = monitor.read()
        monitor.delete()
        return {name: values[name] for name in values if name in home}

    def accepts(*counters):
        probe = gl.monitor(*counters)
        try:
            probe.begin()
        except GLError:
            return False
        finally:
            probe.delete()
        return True

    at_home = measure(*home.values())
    compared = set()
    for symbol in list(client.log.metric_sets)[1:]:
        hosts = set_counters(gl, symbol)
        with gl.monitor(*hosts):
            guests = [counter for counter in home.values() if accepts(counter, *hosts)]
        away = measure(*guests, *hosts)
        assert {"GPU Core Clocks", "VS Threads Dispatched", "GPU Busy"} <= set(away)
        for name in set(away) - {counter.name for counter in hosts}:
            assert away[name] == pytest.approx(at_home[name], rel=1e-3), (symbol, name)
            compared.add(name)
    assert len(compared) >= 20


@pytest.mark.parametrize("device", PLATFORMS)
def test_counters_that_no_one_set_supplies_fail_to_begin(start, device):
    gl = start(device).context()
    first = own_counter(gl, "ComputeExtended" if device == "hsw" else "RasterizerAndPixelBackend")
    second = own_counter(gl, "SamplerBalance" if device == "hsw" else "HDCAndSF")
    monitor = gl.monitor("GPU Core Clocks", first, "GPU Busy", second, VERTICES)

    with pytest.raises(GLError) as failure:
        monitor.begin()
    assert failure.value.code == GL_INVALID_OPERATION
    (message,) = gl.messages()
    assert f'"{first.name}"' in message and f'"{second.name}"' in message

    monitor.select(first, enable=False)
    with monitor:
        gl.draw()
    monitor.check()


@pytest.mark.parametrize("device", OA_DEVICES)
def test_every_counter_can_begin_alone(start, device):
    """apitrace loops for ever on one that cannot. The held unit only makes this quick."""
    gl = start(device, "oa_held=1").context()
    for counter in {counter.name: counter for group in gl.groups.values()
                    for counter in group.listed}.values():
        with gl.monitor(counter, status=False) as monitor:
            pass
        assert list(monitor.read()) == [counter.name]
        monitor.delete()
