# SPDX-License-Identifier: MIT
"""Compiled equations against exact arithmetic. Floats must be the nearest double."""

import dataclasses
import itertools
import random
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from generator.generated_tables import (
    AS_ON_I386, DRIVER_XML, build, compare_sets, counter_xml, random_totals, rounded, set_xml,
    write_metrics)
from support import exact_metrics
from support.exact_metrics import DEVICES, GEN9, GEN11, GEN12, Device

SEEDED = settings(derandomize=True, database=None, deadline=None,
                  suppress_health_check=list(HealthCheck))
DAY_S = 24 * 60 * 60
# Haswell's PERFCNT counters, and ComputeExtra's FPU counters on Gen9's GT3 and GT4.
DROPPED = 14 + 7

numbers = st.one_of(st.integers(0, 3), st.integers(0, 2**32), st.integers(0, 2**56),
                    st.integers(2**64 - 3, 2**64 - 1), st.integers(0, 2**64 - 1))
counts = st.one_of(st.integers(0, 48), st.integers(0, 2**32 - 1))
devices = st.one_of(st.sampled_from(list(DEVICES.values())),
                    st.builds(Device, counts, counts, counts, numbers, numbers, counts, numbers,
                              numbers, st.integers(0, 1)))


def lists(size):
    return st.lists(numbers, min_size=size, max_size=size)


any_totals = st.fixed_dictionaries({"ticks": numbers, "clocks": numbers, "a": lists(45),
                                    "b": lists(8), "c": lists(8), "perfcnt": lists(2)})


@pytest.mark.parametrize("name, pairs", [("hsw", 313 - 14), ("bdw", 863), ("chv", 577)])
@settings(SEEDED, max_examples=60)
@given(device=devices, totals=any_totals)
def test_every_counter_is_exact(driver_tables, name, pairs, device, totals):
    assert compare_sets(driver_tables[name], exact_metrics.load(name), device, totals) == pairs


@pytest.mark.parametrize("name", GEN9 + GEN11 + GEN12)
@settings(SEEDED, max_examples=8)
@given(device=devices, totals=any_totals)
def test_every_counter_of_later_generations_is_exact(driver_tables, name, device, totals):
    assert compare_sets(driver_tables[name], exact_metrics.load(name), device, totals) > 400


def test_a_busy_day_on_tiger_lake(driver_tables):
    clocks = DAY_S * 1_500_000_000
    a = [0] * 45
    a[7:11] = [18 * clocks] * 4
    totals = {"ticks": DAY_S * 19_200_000 + 1, "clocks": clocks, "a": a}

    def value(symbol):
        return driver_tables["tglgt2"].value("RenderBasic", symbol, DEVICES["tgl"], totals)

    assert value("GpuTime") == DAY_S * 10**9 + 52
    assert value("AvgGpuCoreFrequency") == 1_500_000_000 - 1
    assert value("EuActive") == 75


def test_a_busy_day_on_haswell(driver_tables):
    clocks = DAY_S * 1_200_000_000
    a = [0] * 45
    a[0] = a[27] = 30 * clocks
    a[1] = a[28] = 10 * clocks - 40
    totals = {"ticks": DAY_S * 12_500_000, "a": a, "c": [0, 0, clocks]}

    def value(symbol):
        return driver_tables["hsw"].value("RenderBasic", symbol, DEVICES["hsw-gt3"], totals)

    assert value("GpuTime") == DAY_S * 10**9
    assert value("AvgGpuCoreFrequency") == 1_200_000_000
    assert value("PsDuration") == DAY_S * 10**6 - 1
    assert value("EuActive") == 75
    # One idle cycle in a day: 100 - (75 + 24.999...) in doubles would keep two digits of it.
    assert value("EuIdle") == 100 / clocks


def test_all_of_mesas_files(tmp_path):
    files = sorted(exact_metrics.INTEL_XML.glob("oa-*.xml"))
    platforms = build(tmp_path, intel_xml=files)
    generator = random.Random(28)
    compared = 0
    for path in files:
        expected = exact_metrics.load_file(path)
        platform = platforms[path.stem.removeprefix("oa-")]
        for _ in range(4):
            device = Device(*(generator.randrange(1, 513) for _ in range(3)),
                            generator.getrandbits(16), generator.getrandbits(64),
                            timestamp_hz=19_200_000, revision=generator.randrange(4),
                            compute_engine_count=4, copy_engine_count=2)
            compared += compare_sets(platform, expected, device, random_totals(generator))
        for actual, metric_set in zip(platform.sets, expected.values(), strict=True):
            assert platform.mux_writes(actual, device) == metric_set.mux_writes(device)
    assert (len(files), compared) == (28, 4 * (35_943 - DROPPED))


KINDS = [("uint64", "events"), ("float", "number"), ("float", "percent"), ("uint64", "percent")]


def check_equations(folder, equations, samples, flags=()):
    """Compiles each equation as each kind of counter, with a second counter referring to it."""
    lines = []
    for index, (equation, (data_type, units)) in enumerate(itertools.product(equations, KINDS)):
        lines.append(counter_xml(f"Test{index}", equation, data_type=data_type, units=units))
        lines.append(counter_xml(f"Again{index}", f"$Test{index}", data_type="float"))
    extra = write_metrics(folder / "extra.xml", set_xml(*lines))
    platform = build(folder, extra, intel_xml=[write_metrics(folder / "empty.xml")],
                     flags=flags)["hsw"]
    for totals in samples:
        assert compare_sets(platform, exact_metrics.load_file(extra), DEVICES["hsw-gt2"], totals)


def samples_of_four_slots(count):
    generator = random.Random(4)
    small = [{"b": list(slots)} for slots in itertools.product((0, 1, 7), repeat=4)]
    return small + [{"b": [2**64 - 1] * 4}] + [random_totals(generator) for _ in range(count)]


BINARY = sorted(set(exact_metrics.OPERATORS) - {"<<", ">>"})


@pytest.mark.parametrize("flags", [(), AS_ON_I386], ids=["native", "as-on-i386"])
def test_every_operator_on_signed_fractions_and_wide_values(tmp_path, flags):
    signed = "B 0 READ B 1 READ FSUB B 2 READ FDIV", "B 3 READ 2.5 FSUB B 1 READ FDIV"
    wide = "B 0 READ B 1 READ UMUL B 2 READ UMUL", "B 3 READ B 3 READ UMUL B 1 READ UMUL"
    equations = [f"{a} {b} {operator}" for a, b in (signed, wide) for operator in BINARY
                 if (a, b) == signed or operator not in ("AND", "OR")]
    equations += [f"{signed[0]} 63 <<", f"{wide[0]} 63 >>", f"1 {wide[0]} FDIV"]
    widest = "B 0 READ" + " B 1 READ UMUL" * 12
    equations += [f"{widest} B 2 READ UMUL", f"B 3 READ {widest} FDIV"]
    pair = "B 0 READ B 1 READ UMUL"
    equations += [f"{pair} B 2 READ B 3 READ UMUL {operator}" for operator in BINARY]
    check_equations(tmp_path, equations, samples_of_four_slots(60), flags)


def test_the_x87_does_not_round_a_ratio_twice(tmp_path):
    """Rounding twice changes about one quotient in 4,000."""
    generator = random.Random(87)
    samples = [{"b": [generator.getrandbits(50), generator.getrandbits(50)]} for _ in range(20_000)]
    extra = write_metrics(tmp_path / "extra.xml", set_xml(
        counter_xml("Ratio", "B 0 READ B 1 READ FDIV", data_type="float", units="number")))
    platform = build(tmp_path, extra, intel_xml=[write_metrics(tmp_path / "empty.xml")],
                     flags=AS_ON_I386)["hsw"]

    for totals in samples:
        nearest = rounded(Fraction(*totals["b"]))
        assert platform.value("Mine", "Ratio", DEVICES["hsw-gt2"], totals) == nearest


def test_intels_counters_are_exact_with_the_arithmetic_of_i386(tmp_path):
    platforms = build(tmp_path, flags=AS_ON_I386)
    generator = random.Random(32)
    for name, device in [("hsw", "hsw-gt3"), ("bdw", "bdw-gt2"), ("chv", "chv")] * 10:
        assert compare_sets(platforms[name], exact_metrics.load(name), DEVICES[device],
                            random_totals(generator)) > 200


leaves = st.one_of(st.sampled_from([f"B {slot} READ" for slot in range(4)]),
                   st.sampled_from(["0", "1", "100", "0.125", "0xffffffffffffffff",
                                    "$EuCoresTotalCount", "$GpuTimestampFrequency"]))
equations = st.recursive(
    leaves,
    lambda inner: st.tuples(inner, inner, st.sampled_from(
        [operator for operator in BINARY if operator not in ("AND", "OR")])).map(" ".join),
    max_leaves=7)


@settings(SEEDED, max_examples=6)
@given(st.lists(equations, min_size=25, max_size=25, unique=True))
def test_random_equations(tmp_path_factory, batch):
    check_equations(tmp_path_factory.mktemp("random"), batch, samples_of_four_slots(20))


@pytest.mark.parametrize("name", ["hsw", "bdw", "chv"])
def test_variables_of_any_size_do_not_trap(driver_tables, name):
    platform = driver_tables[name]
    device = Device(*[2**64 - 1] * len(dataclasses.fields(Device)))
    inputs = platform.inputs(device, {"ticks": 2**64 - 1, "clocks": 1, "a": [2**64 - 1] * 45})
    for set_index, (index, counter) in itertools.product(range(len(platform.sets)),
                                                         enumerate(platform.counters)):
        if equation := platform.supply(set_index, index):
            assert 0 <= platform.run(equation, inputs, counter.is_float) < 2**128


def test_the_judge_reads_the_same_pairs_as_the_xml_has():
    dropped = 0
    for path in DRIVER_XML:
        listed = len(ElementTree.parse(path).findall("set/counter"))
        dropped += listed - sum(len(each.counters)
                                for each in exact_metrics.load_file(path).values())
    assert dropped == DROPPED


def test_statistics(driver_tables):
    registers = {address: address * 1001 for address in range(0x2200, 0x5280, 8)}
    common = {"N vertices submitted": 0x2310, "N primitives submitted": 0x2318,
              "N vertex shader invocations": 0x2320, "N geometry shader invocations": 0x2328,
              "N primitives entering clipping": 0x2338, "N primitives leaving clipping": 0x2340,
              "N fragment shader invocations": 0x2348, "N z-pass fragments": 0x2350}
    gen6 = {"SO_PRIM_STORAGE_NEEDED": 0x2280, "SO_NUM_PRIMS_WRITTEN": 0x2288,
            "N geometry shader primitives emitted": 0x2338}
    gen7 = {"N TCS shader invocations": 0x2300, "N TES shader invocations": 0x2308,
            "N compute shader invocations": 0x2290, "N geometry shader primitives emitted": 0x2330,
            **{f"SO_NUM_PRIMS_WRITTEN (Stream {n})": 0x5200 + 8 * n for n in range(4)},
            **{f"SO_PRIM_STORAGE_NEEDED (Stream {n})": 0x5240 + 8 * n for n in range(4)}}
    for name, platform in driver_tables.items():
        addresses = {**common, **(gen6 if name == "snb" else gen7)}
        expected = {label: registers[address] for label, address in addresses.items()}
        if name in ("hsw", "bdw", "chv"):
            expected["N fragment shader invocations"] //= 4
        values = {}
        for symbol in platform.group("Pipeline Statistics Registers"):
            counter = platform.counter(symbol)
            label = platform.string(counter.name)
            values[label] = platform.value(None, symbol, DEVICES["chv"], {"register": registers})
            slot = list(platform.registers).index(addresses[label])
            assert platform.equation(counter.without_set).register_mask == 1 << slot
        assert values == expected


def test_status(driver_tables):
    for platform in driver_tables.values():
        totals = {"status": 3, "wall_ticks": DAY_S * 12_500_000, "spans": 9}
        assert [(platform.string(platform.counter(symbol).name),
                 platform.value(None, symbol, DEVICES["chv"], totals))
                for symbol in platform.group("Monitor Status")] == [
            ("Result Status", 3), ("Wall Time", DAY_S * 10**9), ("Span Count", 9)]


@pytest.mark.parametrize("name, device", [("hsw", "hsw-gt2"), ("bdw", "bdw-gt2"), ("chv", "chv")])
def test_portable_metrics(driver_tables, name, device):
    eus = DEVICES[device].eu_count
    a, c = [0] * 45, [0] * 8
    c[6], c[7] = 11, 13
    if name == "hsw":
        a[2], a[27], c[2] = 100 * eus, 600 * eus, 1000
    else:
        a[10], a[11], a[15], a[16], a[28] = 70 * eus, 100 * eus, 600 * eus, 5 * eus, 150
    totals = {"ticks": 25, "clocks": 1000, "a": a, "b": [0, 0, 0, 0, 100, 50], "c": c,
              "register": {0x2310: 50, 0x2318: 20, 0x2348: 4 * 300}}
    platform = driver_tables[name]
    assert {symbol: platform.value("RenderBasic", symbol, DEVICES[device], totals)
            for symbol in platform.group("Portable Metrics")} == {
        "gpu_time": 2000, "gpu_cycles": 1000, "vertices": 50, "primitives": 20, "fragments": 300,
        "vertex_cycles": 100, "fragment_cycles": 600, "texels": 600,
        "memory_read_bytes": 11 * (128 if name == "hsw" else 64), "memory_write_bytes": 13 * 64,
        "fragments_per_primitive": 15, "vertices_per_primitive": 2.5, "texels_per_fragment": 2,
        "cycles_per_vertex": 2, "cycles_per_fragment": 2}


@pytest.mark.parametrize("name, device, metric_set, vertex_slots, fragment_slots", [
    ("sklgt2", "skl", "RenderBasic", [11], [15]), ("icl", "icl", "RenderBasic", [10], [14]),
    ("tglgt2", "tgl", "EuActivity1", [7, 8, 9, 10], [11, 12, 13, 14])])
def test_portable_cycles_after_gen8(driver_tables, name, device, metric_set, vertex_slots,
                                    fragment_slots):
    a = [0] * 45
    for slots, cycles in ((vertex_slots, 100), (fragment_slots, 600)):
        for slot in slots:
            a[slot] = cycles * DEVICES[device].eu_count // len(slots)
    totals = {"clocks": 1000, "a": a, "register": {0x2348: 300}}
    assert [driver_tables[name].value(metric_set, symbol, DEVICES[device], totals)
            for symbol in ("vertex_cycles", "fragment_cycles", "cycles_per_fragment")
            ] == [100, 600, 2]


@pytest.mark.parametrize("name", exact_metrics.PLATFORMS)
def test_raw_counters(driver_tables, name):
    platform = driver_tables[name]
    totals = random_totals(random.Random(1)) | {"a": list(range(100, 145))}
    expected = {f"{bank.upper()}{index}": total for bank in "abc"
                for index, total in enumerate(totals[bank][:45 if name == "hsw" else 36])}
    if name != "hsw":
        expected["RawClock"] = totals["clocks"]
    assert platform.group("Raw Counters") == list(expected)
    for metric_set in platform.set_symbols:
        for symbol, total in expected.items():
            assert platform.value(metric_set, symbol, DEVICES["chv"], totals) == rounded(total)
