# SPDX-License-Identifier: MIT
"""Names of counters, and mistakes on the command line."""

import subprocess

import pytest

from support.profiling import SUBJECT


def names(result):
    return [metric["name"] for metric in result.data["metrics"]]


def messages_then_program(profiler, *flags, **options):
    process = subprocess.run(**profiler.invocation("run", *flags, "echo", "STARTED", **options),
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    before, started, after = process.stdout.partition("STARTED")
    assert started and "nothing was measured" in after
    return before


def test_any_name_in_any_case_gives_the_symbol(profiler):
    result = profiler.result("run", "-c", "VERTICES, euactive,GPU core clocks,", "-c", "EU Active",
                             SUBJECT, "frames", 1, 1, 3, device="hsw")
    assert names(result) == ["vertices", "EuActive", "GpuCoreClocks"]
    units = [metric["unit"] for metric in result.data["metrics"]]
    assert units == ["vertices", "percent", "cycles"]


def test_what_no_provider_has_is_named_first(profiler):
    assert "cannot measure EuActive, texels" in messages_then_program(
        profiler, "-c", "vertices,EuActive,texels")
    assert names(profiler.run("-c vertices,EuActive", "frames", 1, 1, 3)) == ["vertices"]


def test_without_permission_the_statistics_remain(profiler):
    denied = {"device": "chv", "CROCUS_SIM_OPTIONS": "paranoid=1"}
    before = messages_then_program(profiler, "-c", "vertices,EuActive", **denied)
    assert "cannot measure EuActive" in before and "doctor" in before
    assert profiler.run("", "frames", 1, 1, 6, **denied).column("vertices") == [6]


def test_a_live_run_names_what_needs_another_set(profiler):
    # In Intel's XML only MemoryReads has the first, and only SamplerBalance the second.
    wanted = "GtiCmdStreamerMemoryReads,Sampler0L2CacheMisses"
    assert "): Sampler0L2CacheMisses" in messages_then_program(profiler, "-c", wanted, device="hsw")
    result = profiler.run(f"-c {wanted}", "frames", 1, 1, 3, device="hsw")
    assert names(result) == ["GtiCmdStreamerMemoryReads"] and result.column("status") == ["exact"]


@pytest.mark.parametrize("flags, status, message", [
    ("-c vertises", 2, "nearest: vertices"),
    ("-c ,", 2, "at least one name"),
    ("-c EuActive", 1, "nothing is left to measure"),
    ("--per call", 2, "frame, pass or draw"),
    ("--frames 5-2", 2, "ends before it starts"),
    ("--frames -3", 2, "A-B"),
    ("--frames 1-x", 2, "A-B"),
    ("--frames 99999999999999999999", 2, "A-B"),
    ("--stop", 2, "needs --frames"),
    ("-o out.xlsx", 2, ".trace.json"),
    ("-o absent/out.csv", 1, "No such file"),
])
def test_mistakes_are_refused_before_the_program_starts(profiler, flags, status, message):
    process = profiler.call("run", *flags.split(), "echo", "STARTED", status=status)
    assert message in process.stderr and not process.stdout


def test_frames_past_the_end_are_explained(profiler):
    result = profiler.run("--frames 5-9", "frames", 2, 1, 3, status=1)
    assert "ended after 2 frames" in result.process.stderr


@pytest.mark.parametrize("subcommand", ["run", "replay", "diff", "compare"])
def test_help_and_missing_operands(profiler, subcommand):
    assert profiler.call(subcommand, "--help").stdout.startswith(f"Usage: crocus-perf {subcommand}")
    assert f"crocus-perf {subcommand} --help" in profiler.call(subcommand, status=2).stderr
