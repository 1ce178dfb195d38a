# SPDX-License-Identifier: MIT
"""GL_INTEL_performance_query: what it lists, its values, and its flags."""

import math

import pytest

from support import places
from support.gl_cases import (COMPUTE, OA_DEVICES, PLATFORMS, RENDER, STATISTICS_GROUP, VERTICES,
                              block_gpu, mixed_work, on_every_driver, release_gpu, wait_until)
from support.gl_client import GL_INVALID_OPERATION, GLError
from support.gl_queries import GL_PERFQUERY_DONOT_FLUSH_INTEL, GL_PERFQUERY_FLUSH_INTEL

EVENT, DURATION_NORM, DURATION_RAW, THROUGHPUT = range(0x94F0, 0x94F4)
DATA_TYPES = {"uint64": (0x94F9, 8), "float": (0x94FA, 4)}


def query_of(gl, symbol=RENDER):
    return gl.intel_query(gl.intel_queries()[gl.client.log.metric_sets[symbol].name])


@pytest.mark.parametrize("device", OA_DEVICES)
def test_every_set_is_listed_with_true_types_and_maxima(start, device):
    gl = start(device).context()
    kinds = gl.intel_queries()
    log = gl.client.log
    # A counter has one description, that of the first set to list it.
    descriptions = {symbol: " ".join(counter.description.split())
                    for each in reversed(log.metric_sets.values())
                    for symbol, counter in each.counters.items()}

    for metric_set in log.metric_sets.values():
        kind = kinds[metric_set.name]
        end_B = 0
        for listed, true in zip(kind.counters, metric_set.offered(log.device), strict=True):
            assert listed.name == true.name
            assert listed.description.startswith(descriptions[true.symbol])
            assert (listed.data_type, listed.size_B) == DATA_TYPES[true.data_type]
            # A frequency over a short span can pass its maximum, so GL promises none.
            maximum = None if true.units == "hz" else true.maximum(log.device)
            assert listed.maximum == math.ceil(maximum or 0), true.symbol
            assert listed.offset_B >= end_B and listed.offset_B % listed.size_B == 0
            end_B = listed.offset_B + listed.size_B
        assert kind.data_B == end_B

    types = {each.name: each.type for each in kinds[log.metric_sets[RENDER].name].counters}
    assert types["GPU Time Elapsed"] == DURATION_RAW
    assert types["EU Active"] == DURATION_NORM
    assert types["VS Threads Dispatched"] == EVENT
    assert types["GTI Read Throughput"] == THROUGHPUT

    # apitrace wants each id below the query's size, which only so many queries of a size can have.
    sizes = sorted(len(kind.counters) for kind in kinds.values())
    unavoidable = max(0, *(rank + 1 - size for rank, size in enumerate(sizes, 1)))
    refused = {kind.name for kind in kinds.values() if kind.id >= len(kind.counters)}
    assert len(refused) == unavoidable and (not refused or log.description["verx10"] == 120)
    assert refused <= {each.name for symbol, each in log.metric_sets.items()
                       if symbol == "TestOa" or symbol.startswith("L3_")}


@pytest.mark.parametrize("device", ["hsw", "bdw", "chv"])
def test_descriptions_and_their_units_are_stock_mesas(start, device):
    """RenderDoc knows a counter by its set's name, its own, and its description."""
    ours = start(device).context().intel_queries()
    stock_client = start(device, driver=places.STOCK)
    stock = stock_client.context().intel_queries()

    assert set(stock) <= set(ours)
    for metric_set in stock_client.log.metric_sets.values():
        mine = {each.description for each in ours[metric_set.name].counters}
        theirs = {each.description for each in stock[metric_set.name].counters}
        reworded = 1 if (device, metric_set.symbol) == ("bdw", "MemoryWrites") else 0
        assert len(mine - theirs) == reworded, metric_set.symbol


@pytest.mark.parametrize("device", PLATFORMS)
def test_values_are_exact_and_equal_the_amd_extensions(start, device):
    gl = start(device, "rates=dense").context()
    kinds = gl.intel_queries()
    names = [each.name for each in gl.client.log.metric_sets.values()]

    measured = []
    for name in [*names, STATISTICS_GROUP, "Raw Counters", "Portable Metrics"]:
        query = gl.intel_query(kinds[name])
        monitor = gl.monitor(*gl.groups[name].listed, status=False)
        # Both share their snapshots, so even the times are the same.
        with monitor, query:
            mixed_work(gl)
        assert query.check().values == monitor.read()
        measured.append((query, query.read()))

    for query, values in measured:
        assert query.read() == values, "read again after the other sets have run"


@pytest.mark.parametrize("device", PLATFORMS)
@pytest.mark.parametrize("rates", ["model", "worst"])
def test_no_value_exceeds_the_maximum_that_either_extension_declares(start, device, rates):
    gl = start(device, f"rates={rates},enable_cost=0").context()
    kinds = gl.intel_queries()

    for name in [each.name for each in gl.client.log.metric_sets.values()] + ["Portable Metrics"]:
        query, monitor = gl.intel_query(kinds[name]), gl.monitor(*gl.groups[name].listed)
        for draws in (0, 1, 3):
            with monitor, query:
                gl.draw(1, times=draws)
            intel, amd = query.read(), monitor.read()
            assert [each.name for each in kinds[name].counters
                    if intel[each.name] > each.maximum > 0] == []
            assert [each.name for each in gl.groups[name].listed
                    if amd[each.name] > each.maximum] == []


@on_every_driver
def test_the_three_flags(start, driver):
    client = start("hsw", driver=driver)
    gl = client.context()
    with query_of(gl) as opening:
        gl.draw()
    opening.check()
    block_gpu(gl)

    with query_of(gl) as query:
        gl.draw()
    batches = client.state()["batches"]
    assert query.read(GL_PERFQUERY_DONOT_FLUSH_INTEL) is None
    assert client.state()["batches"] == batches
    assert query.read(GL_PERFQUERY_FLUSH_INTEL) is None
    assert client.state()["batches"] > batches

    release_gpu(client)
    wait_until(lambda: query.read(GL_PERFQUERY_DONOT_FLUSH_INTEL) is not None)
    query.check()

    with query:
        gl.draw()
    query.check()  # the waiting flag, with nothing flushed before


def assert_read_fails(query, **named):
    with pytest.raises(GLError) as failure:
        query.read_bytes(**named)
    assert failure.value.code == GL_INVALID_OPERATION
    assert failure.value.fields[0] == "0"


@pytest.mark.parametrize("device", ["hsw", "chv"])
def test_a_measurement_that_was_not_taken_fails_to_read_and_is_explained(start, device):
    client = start(device, "oa_held=1")
    gl = client.context()
    with query_of(gl) as query, gl.intel_query(gl.intel_queries()[STATISTICS_GROUP]) as statistics:
        gl.draw()

    assert_read_fails(query)
    assert_read_fails(query)
    assert len(gl.messages()) == 1 and "another process" in gl.messages()[0]
    assert statistics.check()[VERTICES] > 0

    client.set("oa_held=0")
    with query:
        gl.draw()
    query.check()


def test_of_two_sets_at_once_the_later_fails(start):
    gl = start("chv").context()
    with query_of(gl, RENDER) as earlier, query_of(gl, COMPUTE) as later:
        assert gl.intel_queries()[earlier.kind.name].active == 1
        gl.draw()

    earlier.check()
    assert_read_fails(later)
    assert gl.intel_queries()[earlier.kind.name].active == 0


def test_too_small_a_buffer_is_refused(start):
    gl = start("hsw").context()
    with query_of(gl) as query:
        gl.draw()

    assert_read_fails(query, size_B=query.kind.data_B - 4)
    query.check()


def test_without_permission_only_the_statistics_are_listed(start):
    gl = start("chv", "paranoid=1").context()
    kinds = gl.intel_queries()

    assert set(kinds) == {STATISTICS_GROUP, "Intel_Raw_Pipeline_Statistics_Query",
                          "Portable Metrics"}
    assert len(gl.messages()) == 1 and "perf_stream_paranoid" in gl.messages()[0]
    for kind in kinds.values():
        with gl.intel_query(kind) as query:
            gl.draw()
        query.check()


@on_every_driver
def test_a_context_is_destroyed_with_a_query_active(start, driver):
    client = start("hsw", driver=driver)
    gl = client.context()
    query_of(gl).begin()
    gl.draw()
    gl.destroy()

    assert not client.state()["stream_open"]
