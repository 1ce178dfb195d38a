# SPDX-License-Identifier: MIT
"""Debian's crocus and iris on the simulated device, judged by the simulator's log."""

import json
from collections import Counter, defaultdict

import pytest

from sim.test_sim_iris import described, true_totals
from support import exact_metrics, places
from support.other_drivers import stock_intel
from support.profiling import SUBJECT
from support.sim_log import Log

SYSTEM = "--driver system"
SCENE = ("frames", 2, 2, 30)
VERTICES = [30, 33, 30, 33]
STATISTICS = "Pipeline Statistics Registers"


def spans_by_pass(log):
    """For each process that drew, the reports on either side of each draw."""
    by_process = defaultdict(list)
    for event in log.events("rpc", "draw"):
        by_process[event["pid"]].append(event)
    return [[(begin, end) for begin, draw, end in zip(events, events[1:], events[2:])
             if (begin["event"], draw["event"], end["event"]) == ("rpc", "draw", "rpc")]
            for events in by_process.values() if any(each["event"] == "draw" for each in events)]


def compare_with_log(result, log, device):
    """Returns the names of the hardware counters that it has compared in every row."""
    gpu, sets, passes = described(log.description), exact_metrics.load(device), spans_by_pass(log)
    compared = set()
    for metric in result.data["metrics"]:
        name, spans = metric["display_name"], passes[metric["replay_pass"]]
        if metric["providers"] not in (["intel query"], ["amd monitor"]) or not spans:
            continue
        metric_set = sets[spans[0][0]["set"]]
        namesakes = [each for each in metric_set.offered(gpu) if each.name == name]
        values = result.column(metric["name"])
        # Stock lets a subtraction wrap below zero, which the profiler leaves empty.
        if len(namesakes) != 1 or (None in values and "USUB" in namesakes[0].equation):
            continue

        truths = [exact_metrics.evaluate(
            namesakes[0].equation, true_totals(*span, log.description["verx10"] >= 120), gpu,
            metric_set.counters) for span in spans]
        assert values == pytest.approx(list(map(float, truths)), rel=1e-6), name
        compared.add(name)
    return compared


@pytest.mark.parametrize("device", ["hsw", "tgl"])
def test_every_counter_of_a_replay_equals_the_log(profiler, trace, device):
    log = Log(profiler.folder / "log")
    result = profiler.replay(f"{SYSTEM} -c all", trace, **stock_intel(device, log=log.path))

    sets = exact_metrics.load(device).values()
    names = {each.name for metric_set in sets if not metric_set.name.startswith("Ext")
             for each in metric_set.offered(described(log.description))}
    assert len(compare_with_log(result, log, device)) > 0.95 * len(names)
    assert result.data["replay_passes"] <= len(sets) + 1
    assert result.columns("status", "vertices") == [("unverified", count) for count in VERTICES]
    assert result.column("IaVertices") == VERTICES
    assert result.column("gpu_cycles") != [0] * 4
    assert {each["kind"] for each in log.events("violation")} <= {"demoted"}


@pytest.mark.parametrize("device, version", [("hsw", places.OLD_STOCK), ("tgl", places.STOCK),
                                             ("skl", places.OLD_STOCK)])
def test_a_live_run_by_symbol_name_and_portable_metric(profiler, device, version):
    log = Log(profiler.folder / "log")
    result = profiler.result(
        "run", *SYSTEM.split(), "-c", "euactive,VS Threads Dispatched,gpu_cycles,memory_read_bytes",
        "-c", "vertices,gpu_time", SUBJECT, *SCENE, **stock_intel(device, version, log=log.path))

    assert compare_with_log(result, log, device) == {
        "EU Active", "VS Threads Dispatched", "GPU Core Clocks", "GTI Read Throughput"}
    assert [(each["name"], each["unit"], each["additive"], *each["providers"])
            for each in result.data["metrics"]] == [
        ("EuActive", "percent", False, "intel query"),
        ("VsThreads", "threads", True, "intel query"),
        ("gpu_cycles", "cycles", True, "intel query"),
        ("memory_read_bytes", "bytes", True, "intel query"),
        ("vertices", "vertices", True, "statistics query"),
        ("gpu_time", "ns", True, "timer query")]
    assert {each["status"] for each in result.rows + result.data["frames"]} == {"unverified"}


def test_monitors_give_the_same_where_intels_extension_is_missing(profiler, trace):
    log = Log(profiler.folder / "log")
    result = profiler.replay(
        f"{SYSTEM} -c EuActive,VsThreads,GpuCoreClocks,SamplerTexels", trace,
        **stock_intel("tgl", log=log.path), MESA_EXTENSION_OVERRIDE="-GL_INTEL_performance_query")

    assert len(compare_with_log(result, log, "tgl")) == 4
    assert {each["providers"][0] for each in result.data["metrics"]} == {"amd monitor"}
    assert result.column("status") == ["unverified"] * 4


def test_the_default_stays_with_core_gl(profiler):
    log = Log(profiler.folder / "log")
    result = profiler.run(SYSTEM, *SCENE, **stock_intel("hsw", log=log.path))

    assert [each["name"] for each in result.data["metrics"]] == [
        "gpu_time", "cpu_time", "vertices", "primitives", "fragments"]
    assert result.column("status") == ["exact"] * 4
    assert result.data["known_faults"] == [] and not log.events("stream_open")


def test_list_and_info_show_the_drivers_own_sets(profiler):
    def ask(*words):
        return profiler.call(*words, *SYSTEM.split(), **stock_intel("hsw")).stdout

    info, listed = json.loads(ask("info", "--json")), json.loads(ask("list", "--json"))["counters"]
    sets = exact_metrics.load("hsw").values()
    assert {each["name"] for each in info["sets"]} == {STATISTICS, *(each.name for each in sets)}
    assert (info["extension"], info["counters"]) == ("GL_INTEL_performance_query", len(listed))

    by_symbol = {each["symbol"]: each for each in listed}
    for metric_set in sets:
        for counter in metric_set.offered(exact_metrics.DEVICES["hsw-gt2"]):
            assert metric_set.name in by_symbol[counter.symbol]["sets"]
    assert not by_symbol["vertices"]["unverified"] and by_symbol["texels"]["unverified"]
    assert "vertex_cycles" not in by_symbol
    assert "Symbol    EuActive" in ask("list", "eu active")
    assert "GpuBusy" not in ask("list", "--set", STATISTICS)


@pytest.mark.parametrize("device, version, counter, faults", [
    ("skl", places.STOCK, "EuActive", ["as if they were Haswell's", "wraps or reports are lost"]),
    ("skl", places.OLD_STOCK, "EuActive", ["wraps or reports are lost"]),
    ("tgl", places.STOCK, "EuActive", ["other contexts' work", "wraps or reports are lost"]),
    ("hsw", places.STOCK, "LLCGPUHits", ["wraps or reports are lost", "LLC counters"]),
    ("hsw", places.STOCK, "PsInvocations", ["four times"]),
    ("hsw", places.OLD_STOCK, "GpuTime", ["wraps or reports are lost", "starts again"]),
    ("tgl", places.STOCK, "IaVertices", []),
])
def test_known_faults_are_named_and_kept(profiler, device, version, counter, faults):
    result = profiler.run(f"{SYSTEM} -c {counter}", *SCENE, **stock_intel(device, version))
    summary = profiler.call("report", "result.json").stdout

    assert len(result.data["known_faults"]) == len(faults)
    for text, words in zip(result.data["known_faults"], faults):
        assert words in text and f"warning: {text}" in result.process.stderr and text in summary


def test_stock_haswell_does_count_four_times_the_fragments(profiler):
    log = Log(profiler.folder / "log")
    result = profiler.run(f"{SYSTEM} -c PsInvocations", *SCENE, **stock_intel("hsw", log=log.path))

    assert result.column("PsInvocations") == [4 * each["fragments"] for each in log.events("draw")]


def test_stock_haswell_does_lose_the_time_of_a_long_row(profiler):
    result = profiler.run(f"{SYSTEM} -c gpu_time,GpuTime", "frames", 1, 1, 30,
                          **stock_intel("hsw", options="draw_time=400ms"))
    [(by_core_gl, by_stock)] = result.columns("gpu_time", "GpuTime")

    assert by_core_gl == pytest.approx(400e6, rel=0.001) and by_stock < 200e6


def test_the_last_rows_do_not_wait_for_a_periodic_report(profiler):
    """On an idle Tiger Lake that comes seconds later, so the log shows which one ended the wait."""
    log = Log(profiler.folder / "log")
    result = profiler.run(f"{SYSTEM} -c EuActive", *SCENE,
                          **stock_intel("tgl", options="desktop=0", log=log.path))

    last_draw = log.events("draw")[-1]
    assert result.column("status") == ["unverified"] * 4
    assert any(each["pid"] == last_draw["pid"] and each["batch"] > last_draw["batch"]
               for each in log.events("rpc"))


@pytest.mark.parametrize("options, cause", [("oa_held=1", "another process"),
                                            ("paranoid=1", "perf_stream_paranoid=0")])
def test_counters_that_cannot_be_had_are_left_out_with_the_cause(profiler, options, cause):
    result = profiler.run(f"{SYSTEM} -c EuActive,vertices", *SCENE,
                          **stock_intel("hsw", options=options))

    assert "cannot measure EuActive" in result.process.stderr and cause in result.process.stderr
    assert [row["values"] for row in result.rows] == [{"vertices": count} for count in VERTICES]


def test_one_context_gets_the_oa_unit_and_the_others_say_so(profiler):
    log = Log(profiler.folder / "log")
    result = profiler.run(f"{SYSTEM} -c VsThreads,vertices", "alternating",
                          **stock_intel("hsw", log=log.path))

    assert Counter((vertices, status, threads is None) for vertices, status, threads
                   in result.columns("vertices", "status", "VsThreads")) == {
        (3, "unverified", False): 3, (6, "busy", True): 3}
    assert not log.events("stream_refused")


def test_diff_gates_on_an_unverified_counter(profiler):
    for name, vertices in (("before", 300), ("after", 600)):
        profiler.run(f"{SYSTEM} -c IaVertices", "frames", 3, 1, vertices, output=f"{name}.json",
                     **stock_intel("hsw"))

    profiler.call("diff", "--fail-above", 5, "before.json", "before.json")
    assert "IaVertices" in profiler.call("diff", "--fail-above", 5, "before.json", "after.json",
                                         status=1).stdout
