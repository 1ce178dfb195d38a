# SPDX-License-Identifier: MIT
"""`list` searches descriptions, gives GL's names, and plans passes."""

import re

import pytest
from support import exact_metrics
from support.command import error, run, run_json
from support.gl_client import Client
from support.other_drivers import radeonsi, stock_intel
from support.profiling import Profiler

# In Intel's XML for Haswell only MemoryReads has the first, and only SamplerBalance the second.
RIVALS = ["GtiCmdStreamerMemoryReads", "Sampler0L2CacheMisses"]

RAW_STATISTICS = "Intel_Raw_Pipeline_Statistics_Query"


def test_a_word_is_found_in_descriptions():
    counters = [counter for each in exact_metrics.load("hsw").values()
                for counter in each.offered(exact_metrics.DEVICES["hsw-gt2"])]
    expected = {each.symbol for each in counters if "actively" in each.description}
    assert expected and not any("actively" in each.name.lower() for each in counters)
    assert {each["symbol"] for each in run_json("hsw", "list", "ACTIVELY")["counters"]} == expected


@pytest.mark.parametrize("device", ["snb", "hsw", "tgl"])
def test_the_names_and_groups_are_those_that_gl_gives(tmp_path, device):
    with Client(tmp_path, device) as client:
        context = client.context()
        in_gl = {(group.name, name) for group in context.groups.values() for name in group.counters}
        in_gl |= {(query, "Reserved1") for query, kind in context.intel_queries().items()
                  if query == RAW_STATISTICS and kind.counters[-1].name == "Reserved1"}
    assert {(group, each["name"]) for each in run_json(device, "list")["counters"]
            for group in each["gl_groups"]} == in_gl

    heads, *rows = (re.split("  +", line)
                    for line in run(device, "list", "vert").stdout.splitlines())
    shown = {(row[heads.index("GL GROUP")], row[heads.index("GL NAME")]) for row in rows}
    assert ("Pipeline Statistics Registers", "N vertices submitted") in shown and shown <= in_gl
    assert re.search("GL name +N vertices submitted\nGL group +Pipeline Statistics Registers",
                     run(device, "list", "IaVertices").stdout)


@pytest.mark.parametrize("words", [["EuActive", "vsthreads", "cpu_time"],
                                   ["EU Active,VsThreads", "cpu_time"]])
def test_counters_that_fit_one_pass(words):
    assert "fit into one pass" in run("hsw", "list", *words).stdout
    assert run_json("hsw", "list", *words) == {"fits_one_pass": True, "passes": [{
        "set": "RenderBasic", "counters": ["EuActive", "VsThreads", "cpu_time"],
        "gl_names": ["EU Active", "VS Threads Dispatched"]}]}


@pytest.mark.parametrize("words", [RIVALS, ["x=" + "/".join(RIVALS)]])
def test_counters_that_do_not_are_split(words):
    text = run("hsw", "list", *words).stdout
    assert "need 2 passes" in text and "one pass" not in text
    assert sorted(re.findall(r"^Pass \d, set (\w+): (.*)", text, re.M)) == [
        ("MemoryReads", RIVALS[0]), ("SamplerBalance", RIVALS[1])]


def test_a_counter_that_is_not_there_gets_no_pass():
    assert "nearest: VsThreads" in run("hsw", "list", "EuActive", "VsThraeds", status=2).stderr
    assert "no counter EuActive" in error("ivb", "list", "vertices", "EuActive")


def test_another_drivers_counters_are_searched_and_planned(tmp_path):
    profiler = Profiler(tmp_path)
    found = profiler.call("list", "--driver", "system", "actively", **stock_intel("hsw")).stdout
    assert re.search("^EuActive +percent +EU Active +.*Render Metrics", found, re.M)

    for names, verdict in [("SQ_PS_0004,SQ_VS_0004", "2 passes"),
                           ("SQ_PS_0004,GRBM_0002", "one pass")]:
        assert verdict in profiler.call("list", names, **radeonsi("renoir")).stdout
