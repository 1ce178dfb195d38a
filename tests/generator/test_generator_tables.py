# SPDX-License-Identifier: MIT
"""Groups, names, registers and the supply rules of the driver's platforms."""

import dataclasses
import itertools
import random
import re

import pytest

from generator.generated_tables import GROUP_KINDS, SEMANTICS, UNIT_KINDS, random_totals, rounded
from support import exact_metrics
from support.exact_metrics import DEVICES, GEN9, GEN11, GEN12

OA_PLATFORMS = exact_metrics.PLATFORMS
STAGES = ["Vs", "Hs", "Ds", "Gs", "Cs", "Ps"]


def staged(*suffixes):
    return {stage + suffix for stage in STAGES for suffix in suffixes}


def intel_symbols(name):
    return {symbol for each in exact_metrics.load(name).values() for symbol in each.counters}


def test_group_order(driver_tables):
    assert list(driver_tables) == ["snb", "ivb", *OA_PLATFORMS, "gen9gt1"]
    for name, platform in driver_tables.items():
        sets = exact_metrics.load(name).values() if name in OA_PLATFORMS else []
        assert [(platform.string(group.name), GROUP_KINDS[group.kind])
                for group in platform.groups] == [
            *((each.name, "set") for each in sets),
            ("Pipeline Statistics Registers", "statistics"),
            ("Monitor Status", "status"),
            *([("Raw Counters", "raw")] if sets else []),
            ("Portable Metrics", "derived"),
            *([("Intel_Raw_Pipeline_Statistics_Query", "raw_statistics")] if name != "snb" else [])]


def test_metrics_discovery_order(driver_tables):
    for name in ("ivb", "gen9gt1", *OA_PLATFORMS):
        assert driver_tables[name].group("Intel_Raw_Pipeline_Statistics_Query") == [
            "IaVertices", "IaPrimitives", "VsInvocations", "GsInvocations", "GsPrimitives",
            "ClInvocations", "ClPrimitives", "PsInvocations", "HsInvocations", "DsInvocations",
            "CsInvocations", *(["Reserved1"] if name in GEN11 + GEN12 else [])]


def test_names_are_unique_and_clients_can_spell_them(driver_tables):
    for platform in driver_tables.values():
        names = [platform.string(counter.name) for counter in platform.counters]
        for words in (names, platform.symbols):
            assert len({word.lower() for word in words}) == len(words)
        assert not [name for name in names if re.search(r"[,;]|^\[", name)]
        assert all(symbol.isidentifier() for symbol in platform.symbols)


def test_only_gen8_and_gen9_read_perfcnt(driver_tables):
    for name, platform in driver_tables.items():
        narrow = {address: bits for address, bits in platform.registers.items() if bits != 64}
        assert narrow == ({0x91b8: 44, 0x91c0: 44} if name in ("bdw", "chv", *GEN9) else {})
    bdw = driver_tables["bdw"]
    assert (bdw.equation(bdw.equation_id("L3_1", "GTRequestQueueFull")).register_mask
            == 1 << list(bdw.registers).index(0x91b8))


@pytest.mark.parametrize("name", OA_PLATFORMS)
def test_counters_keep_intels_traits(driver_tables, name):
    platform, device = driver_tables[name], DEVICES["hsw-gt2"]
    descriptions = {}
    for metric_set in exact_metrics.load(name).values():
        for symbol, expected in metric_set.counters.items():
            counter = platform.counter(symbol)
            assert platform.string(counter.name) == expected.name
            assert (platform.string(counter.description).split()
                    == descriptions.setdefault(symbol, expected.description.split()))
            assert platform.string(counter.unit_name) == expected.units
            assert UNIT_KINDS[counter.unit_kind] == (expected.units if expected.units in UNIT_KINDS
                                                     else "other")
            assert SEMANTICS[counter.semantic] == expected.semantic
            assert counter.is_float == (expected.data_type == "float")
            is_count = expected.data_type == "uint64" or expected.units == "messages"
            assert counter.additive == (is_count and expected.units != "hz"
                                        and not symbol.endswith("PerThread")), symbol
            maximum = (platform.run(counter.maximum, platform.inputs(device, {}), counter.is_float)
                       if counter.maximum else None)
            assert maximum == expected.maximum(device), symbol
            equation = platform.equation(platform.equation_id(metric_set.symbol, symbol))
            assert platform.string(equation.text).split() == expected.equation.split()


@pytest.mark.parametrize("name", OA_PLATFORMS)
def test_register_lists_follow_the_topology(driver_tables, name):
    platform = driver_tables[name]
    for actual, expected in zip(platform.sets, exact_metrics.load(name).values(), strict=True):
        assert [platform.string(word) for word in (actual.name, actual.symbol, actual.guid)] == [
            expected.name, expected.symbol, expected.guid]
        assert platform.writes(actual.boolean_writes) == expected.boolean_writes
        assert platform.writes(actual.flex_writes) == expected.flex_writes
        for mask, revision in itertools.product(range(64), (0, 2, 3, 5)):
            device = dataclasses.replace(DEVICES["bdw-gt3"], subslice_mask=mask, revision=revision,
                                         slice_mask=bool(mask & 7) | bool(mask >> 3) << 1)
            assert platform.mux_writes(actual, device) == expected.mux_writes(device)


def test_haswell_gt3_has_four_samplers(driver_tables):
    hsw = driver_tables["hsw"]
    for device, samplers in (("hsw-gt1", 1), ("hsw-gt2", 2), ("hsw-gt3", 4)):
        assert [hsw.holds(hsw.counter(f"Sampler{n}L2CacheMisses").availability, DEVICES[device])
                for n in range(4)] == [n < samplers for n in range(4)]


GEN8_ANY_SET = {
    "GpuTime", "GpuCoreClocks", "AvgGpuCoreFrequency", "GpuBusy", *staged("Threads"),
    "RasterizedPixels", "HiDepthTestFails", "EarlyDepthTestFails", "SamplesKilledInPs",
    "PixelsFailingPostPsTests", "SamplesWritten", "SamplesBlended", "SamplerAccesses",
    "SamplerTexels", "SamplerTexelMisses", "SlmBytesRead", "SlmBytesWritten",
    "ShaderMemoryAccesses", "ShaderAtomics", "ShaderBarriers", "L3ShaderThroughput"}
ANY_SET = {
    "hsw": {"GpuTime", *staged("Threads", "EuActivePerThread", "EuStallPerThread"),
            "HiDepthTestFails", "EarlyDepthTestFails", "SamplesKilledInPs", "AlphaTestFails",
            "PostPsStencilTestFails", "PostPsDepthTestFails", "SamplesWritten",
            "GpuCoreClocks", "AvgGpuCoreFrequency", "GpuBusy", "EuActive", "EuStall", "EuIdle",
            *staged("EuActive", "EuStall", "Duration")},
    "bdw": GEN8_ANY_SET,
    "chv": GEN8_ANY_SET | {"L3SamplerThroughput"},
}


@pytest.mark.parametrize("name, count", [("hsw", 26 + 23 + 1), ("bdw", 26), ("chv", 27)])
def test_counters_that_any_set_supplies(driver_tables, name, count):
    platform = driver_tables[name]
    everywhere = {symbol for symbol in intel_symbols(name)
                  if platform.suppliers(symbol) == platform.set_symbols}
    assert everywhere == ANY_SET[name]
    assert len(everywhere) == count


@pytest.mark.parametrize("name", OA_PLATFORMS)
def test_b_c_and_perfcnt_need_a_set_that_lists_them(driver_tables, name):
    sets = exact_metrics.load(name)
    bound = {counter.symbol for each in sets.values() for counter in each.counters.values()
             if re.search(r"\b(B|C|PERFCNT) \d", counter.equation)}
    assert len(bound) > 50
    for symbol in bound:
        assert driver_tables[name].suppliers(symbol) == [
            each.symbol for each in sets.values() if symbol in each.counters]


def test_flexible_counters_need_the_same_event_in_their_slot(driver_tables):
    bdw, chv = driver_tables["bdw"], driver_tables["chv"]
    for symbol in ("EuActive", "EuStall"):
        assert set(bdw.set_symbols) - set(bdw.suppliers(symbol)) == {
            "ComputeExtra", "GpuBusyness", "TestOa", "STC_PmaStall"}
        assert set(chv.set_symbols) - set(chv.suppliers(symbol)) == {"TestOa"}
    # ComputeL3Cache shares their first events, but has another one in A13.
    assert bdw.suppliers("EuThreadOccupancy") == [
        "ComputeBasic", "ComputeExtended", "DataPortReadsCoalescing", "DataPortWritesCoalescing",
        "VMEPipe"]
    assert "RenderPipeProfile" not in bdw.suppliers("VsFpu0Active")
    assert "ComputeBasic" not in chv.suppliers("VsFpu0Active")


@pytest.mark.parametrize("name", OA_PLATFORMS)
def test_a_borrowed_counter_uses_the_lenders_clock(driver_tables, name):
    """Evaluates the counter as if the supplying set had listed it."""
    platform, sets = driver_tables[name], exact_metrics.load(name)
    everything = {symbol: counter for each in reversed(sets.values())
                  for symbol, counter in each.counters.items()}
    totals = random_totals(random.Random(0)) | {
        "ticks": 10**7, "clocks": 10**9, "a": list(range(10**8, 10**8 + 45 * 10**6, 10**6)),
        "b": [10**9 + 10**7 * n for n in range(8)], "c": [2 * 10**9 + 10**7 * n for n in range(8)]}
    borrowed = 0
    for metric_set in sets.values():
        merged = {}
        for symbol, counter in {**everything, **metric_set.counters}.items():
            merged[symbol] = exact_metrics.Counter({**vars(counter), "symbol_name": symbol}, merged)
        for symbol in set(everything) - set(metric_set.counters):
            if platform.equation_id(metric_set.symbol, symbol):
                # Lenders may keep one event in different slots.
                lent = [exact_metrics.Counter({**vars(each.counters[symbol]),
                                               "symbol_name": symbol}, merged)
                        for each in sets.values() if symbol in each.counters]
                assert (platform.value(metric_set.symbol, symbol, DEVICES["hsw-gt2"], totals)
                        in {rounded(each.value(totals, DEVICES["hsw-gt2"])) for each in lent})
                borrowed += 1
    assert borrowed > 30


def test_a_flexible_counter_is_borrowed_from_the_slot_that_has_its_event(driver_tables):
    """ComputeExtra selects the event in A14, as AsyncCompute does; RenderBasic has it in A11."""
    skl = driver_tables["sklgt2"]
    assert [skl.string(skl.equation(skl.equation_id(each, "VsFpu1Active")).text)[:4]
            for each in ("RenderBasic", "ComputeExtra")] == ["A 11", "A 14"]


def test_counters_that_need_no_set(driver_tables):
    portable = ["gpu_time", "vertices", "primitives", "fragments", "fragments_per_primitive",
                "vertices_per_primitive"]
    for name, platform in driver_tables.items():
        free = [symbol for symbol in platform.symbols if platform.counter(symbol).without_set]
        assert free == [*platform.group("Pipeline Statistics Registers"),
                        *platform.group("Monitor Status"), *portable,
                        *(["Reserved1"] if name in GEN11 + GEN12 else [])]
        for symbol in free:
            assert platform.suppliers(symbol) == platform.set_symbols
        if name not in OA_PLATFORMS:
            assert platform.group("Portable Metrics") == portable


def test_portable_metrics_follow_their_inputs(driver_tables):
    hsw, bdw = driver_tables["hsw"], driver_tables["bdw"]
    assert hsw.suppliers("texels_per_fragment") == ["RenderBasic"]
    assert hsw.suppliers("vertex_cycles") == hsw.set_symbols
    assert bdw.suppliers("texels_per_fragment") == bdw.set_symbols
    assert bdw.suppliers("memory_read_bytes") == ["RenderBasic", "ComputeBasic", "ComputeL3Cache"]


def test_our_ratios_and_the_status_do_not_add_up(driver_tables):
    for name, platform in driver_tables.items():
        ours = set(platform.symbols) - (intel_symbols(name) if name in OA_PLATFORMS else set())
        for symbol in ours:
            assert platform.counter(symbol).additive == ("_per_" not in symbol
                                                         and symbol != "ResultStatus"), symbol


def inputs_of(counter, siblings, platform):
    """The mask of enum oa_input, from the XML's text."""
    mask = 0
    for bank, index in re.findall(r"(\w+) (\d+) READ", counter.equation):
        is_narrow = bank == "A" and int(index) >= 32 and platform != "hsw"
        mask |= 8 if is_narrow else {"GPU_TIME": 1, "GPU_CLOCK": 2, "A": 4, "B": 16, "C": 16,
                                     "PERFCNT": 32}[bank]
    for symbol in set(re.findall(r"\$(\w+)", counter.equation)) & set(siblings):
        mask |= inputs_of(siblings[symbol], siblings, platform)
    return mask


@pytest.mark.parametrize("name", OA_PLATFORMS)
def test_an_equation_names_its_inputs(driver_tables, name):
    platform = driver_tables[name]
    for metric_set in exact_metrics.load(name).values():
        for symbol, counter in metric_set.counters.items():
            assert (platform.equation(platform.equation_id(metric_set.symbol, symbol)).inputs
                    == inputs_of(counter, metric_set.counters, name)), symbol
    for symbol, inputs in {"gpu_time": 1, "vertices": 0, "WallTime": 0, "ResultStatus": 0}.items():
        assert platform.equation(platform.counter(symbol).without_set).inputs == inputs


@pytest.mark.parametrize("name", GEN9 + GEN11 + GEN12)
def test_later_generations_have_every_portable_metric(driver_tables, name):
    platform = driver_tables[name]
    assert platform.group("Portable Metrics") == driver_tables["bdw"].group("Portable Metrics")
    assert set.intersection(*(set(platform.suppliers(symbol))
                              for symbol in platform.group("Portable Metrics")))
