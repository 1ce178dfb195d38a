# SPDX-License-Identifier: MIT
"""Debian's radeonsi on Mesa's no-op shim, where it checks each selection and counts nothing."""

import json
import re
import subprocess
from collections import Counter

import pytest

from support import profiling
from support.other_drivers import radeonsi

SCENE = ("frames", 2, 2, 30)


def block_of(counter):
    return counter.rpartition("_")[0]


def passes_of(result):
    return {each["name"]: each["replay_pass"] for each in result.data["metrics"]}


def assert_all_were_read(result):
    """A selection that radeonsi refuses gives `no result`, and no values."""
    assert result.column("status") == ["unverified"] * 4
    for metric in result.data["metrics"]:
        if metric["origin"] == "unverified":
            assert None not in result.column(metric["name"]), metric["name"]


@pytest.mark.parametrize("chip", ["navi21", "polaris10"])
def test_list_has_what_apitrace_finds(profiler, trace, chip):
    theirs = subprocess.run(
        ["eglretrace", "--headless", "--list-metrics", trace], capture_output=True, text=True,
        env=profiling.environment(**radeonsi(chip), WAFFLE_PLATFORM="surfaceless_egl"), check=True)
    names = re.findall(r"^ *\d+: (\w+_\d+) ", theirs.stdout.replace("Metric #", ""), re.M)
    listed = json.loads(profiler.call("list", "--json", **radeonsi(chip)).stdout)["counters"]

    assert len(names) > 8000
    assert [each["symbol"] for each in listed if each["kind"] == "hardware"] == names
    assert {each["symbol"] for each in listed if each["kind"] == "portable"} == {
        "gpu_time", "cpu_time", "frame_time", "vertices", "primitives", "fragments", "gpu_cycles"}


def test_info_has_the_limits_and_the_faults(profiler):
    info = json.loads(profiler.call("info", "--json", **radeonsi("navi21")).stdout)
    limits = {each["name"]: (each["at_once"], each["pass"]) for each in info["sets"]}

    assert "navi21" in info["name"] and info["extension"] == "GL_AMD_performance_monitor"
    assert [limits[name] for name in ("GRBM", "GL2C", "SQ", "SQ_PS", "TA0")] == [
        (2, None), (4, None), (16, "SQ"), (16, "SQ_PS"), (2, "SQ")]
    assert "idles the GPU" in info["known_faults"][0]
    assert "idles the GPU" in profiler.call("info", **radeonsi("navi21")).stdout


def test_a_live_run_keeps_what_fits_in_order(profiler):
    result = profiler.run(
        "-c gpu_cycles,grbm_0002,GRBM_0003,GRBM_0004,SQ_PS_0004,SQ_VS_0004,GPIN_001,vertices",
        *SCENE, **radeonsi("navi21"))

    assert "): GRBM_0004, SQ_VS_0004\n" in result.process.stderr
    assert list(passes_of(result)) == ["gpu_cycles", "GRBM_0002", "GRBM_0003", "SQ_PS_0004",
                                       "GPIN_001", "vertices"]
    assert_all_were_read(result)
    # The one value that needs no GPU: a Radeon RX 6800 has 60 compute units.
    assert result.column("GPIN_001") == [60] * 4 and result.column("GRBM_0002") == [0] * 4


def test_a_replay_plans_by_the_drivers_limits(profiler, trace):
    wanted = [f"{block}_{number:04}" for block, count in [("GRBM", 5), ("GL2C", 9), ("SQ_PS", 17)]
              for number in range(count)]
    result = profiler.replay(f"-c {','.join(wanted)}", trace, **radeonsi("navi21"))

    assert list(passes_of(result)) == wanted and result.data["replay_passes"] == 3
    assert_all_were_read(result)


def test_no_pass_has_two_shader_stages_or_a_block_that_follows_one(profiler, trace):
    result = profiler.replay("-c SQ_PS_0004,SQ_VS_0004,TA0_0001,SQ_0004", trace,
                             **radeonsi("navi21"))
    passes = passes_of(result)

    assert len({passes["SQ_PS_0004"], passes["SQ_VS_0004"], passes["TA0_0001"]}) == 3
    assert passes["SQ_0004"] == passes["TA0_0001"]
    assert_all_were_read(result)


def test_a_live_run_of_all_fills_every_block_that_it_can(profiler):
    info = json.loads(profiler.call("info", "--json", **radeonsi("navi21")).stdout)
    result = profiler.run("-c all -o all.html -o all.csv", *SCENE, **radeonsi("navi21"))

    assert Counter(block_of(each["name"]) for each in result.data["metrics"]
                   if each["origin"] == "unverified" and each["name"] != "gpu_cycles") == {
        each["name"]: each["at_once"] for each in info["sets"] if each["pass"] in (None, "SQ")}
    assert re.search(r" and 15\d\d\d more\n", result.process.stderr)
    assert_all_were_read(result)


def test_a_replay_takes_more_counters_than_one_pass_can_hold(profiler, trace):
    listed = json.loads(profiler.call("list", "--json", **radeonsi("navi21")).stdout)["counters"]
    wanted = [each["symbol"] for each in listed
              if re.fullmatch(r"(?!SQ_[A-Z]).*_00[01]\d", each["symbol"])]
    result = profiler.replay(f"-c {','.join(wanted)}", trace, **radeonsi("navi21"))

    assert len(wanted) > 1024 and list(passes_of(result)) == wanted
    assert result.data["replay_passes"] == 20 / 2
    assert_all_were_read(result)


def test_a_name_that_the_driver_lacks(profiler):
    process = profiler.call("run", "-c", "GRBM_9999", "true", status=2, **radeonsi("navi21"))

    assert "'GRBM_9999'" in process.stderr and "list" in process.stderr
    assert "no counter that matches" in profiler.call("list", "EuActive", status=1,
                                                      **radeonsi("navi21")).stderr
