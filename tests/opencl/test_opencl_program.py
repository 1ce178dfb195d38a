# SPDX-License-Identifier: MIT
"""The program notices nothing, and its rows are kept however it ends."""

import json
import re
import signal
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from support import opencl
from support.profiling import TIMEOUT_S

PIGLIT_TESTS = sorted(path for folder in ("lib/*", "lib*")
                      for path in Path("/usr").glob(f"{folder}/piglit/bin/cl-api-*"))


@pytest.fixture
def compiled():
    """PoCL's cache has the kernels, so that no deadline depends on the compiler's speed."""
    assert opencl.alone(opencl.SUBJECT, "waiting", 1).returncode == 0


def test_the_profiling_bit_and_our_events_are_hidden(profile):
    result = profile("looking")

    assert result.process.stdout == opencl.alone(opencl.SUBJECT, "looking").stdout
    assert result.process.stdout.count("times -7") == 5
    assert result.column("status") == ["exact"] * 7


def test_rejected_calls_have_no_row_and_failed_commands_no_time(profile):
    result = profile("failing")

    assert result.process.stdout == opencl.alone(opencl.SUBJECT, "failing").stdout
    assert result.column("status") == ["exact", "failed"]
    assert result.column("gpu_time")[1] is None
    assert "'failed'" in result.process.stderr


def test_commands_behind_a_user_event_that_is_never_set_hold_up_no_others(profile):
    result = profile("stuck", 300)

    assert Counter(result.columns("label", "status")) == {
        ("add", "exact"): 300, ("spin", "unfinished"): 100}


@pytest.mark.parametrize("scenario", ["no-finish", "no-finish-in-thread", "released"])
def test_an_exit_without_clfinish(profile, compiled, scenario):
    assert profile(scenario, 50).column("status") == ["exact"] * 50


def test_an_exit_before_the_kernel_is_compiled(profile, tmp_path):
    result = profile("no-finish", 50, POCL_CACHE_DIR=tmp_path / "cold")

    assert result.column("label") == ["add"] * 50


def test_an_exit_does_not_wait_for_a_long_kernel(profile):
    assert profile("endless").column("status") == ["exact", "unfinished"]


def test_an_unloaded_loader(profiler, compiled):
    result = profiler.result("run", "--", opencl.FOLDER / "unloading",
                             opencl.FOLDER / "libsubject.so", "no-finish", 20)

    assert result.column("status") == ["exact"] * 20


def test_rows_survive_a_kill(profile):
    result = profile("killed", 40, status=-signal.SIGKILL)

    assert result.columns("label", "status") == [("add", "exact")] * 40 + [("spin", "unfinished")]


def test_the_kernel_that_crashes_has_a_row(profile):
    result = profile("crashing", 3, status=-signal.SIGSEGV)

    assert result.columns("label", "status", "local_size") == [
        *[("add", "exact", [64])] * 3, ("spin", "unfinished", [64])]


def test_a_command_that_ends_after_thousands_of_later_ones(profile):
    assert profile("backlog", 12000).columns("label", "status") == [
        ("spin", "exact"), *[("add", "exact")] * 12000]


def test_kernels_that_callbacks_enqueue(profile):
    assert profile("callbacks", 200).column("status") == ["exact"] * 200


@pytest.mark.parametrize("scenario", ["waiting", "frames"])
def test_a_loader_that_leaves_the_layer_out_is_named(profiler, scenario):
    words = ["run", "--", "env", "--unset=OPENCL_LAYERS", opencl.SUBJECT, scenario, 2]

    messages = profiler.call(*words, status=int(scenario != "frames")).stderr
    assert "OpenCL loader did not start the profiler's layer" in messages
    assert "a launcher replaced OPENCL_LAYERS" in messages


def test_threads_with_their_own_queues_and_a_shared_one(profile):
    result = profile("threads", 500)

    assert set(result.column("status")) == {"exact"}
    assert sorted(Counter(result.column("queue")).values()) == [250] * 4 + [1000]


def test_child_processes(profile):
    result = profile("children")
    member = result.data["opencl"]

    assert result.process.stdout == "child 0\nchild 0\n"
    assert Counter(result.columns("label", "status")) == {("spin", "exact"): 1, ("add", "exact"): 3}
    assert len({queue["process"] for queue in member["queues"]}) == 2
    assert [device["commands"] for device in member["devices"]] == [4]


def test_a_profiler_inside_another_gets_each_row_once(profiler):
    inner = profiler.invocation("run", "-o", "inner.json", "--", opencl.SUBJECT, "waiting", 3)
    profiler.call("run", "--", *inner["args"], status=1)

    assert len(json.loads((profiler.folder / "inner.json").read_text())["rows"]) == 3


def test_piglit_has_its_api_tests():
    assert len(PIGLIT_TESTS) > 40


@pytest.mark.parametrize("program", PIGLIT_TESTS, ids=lambda path: path.name)
def test_piglit_gives_the_same_with_and_without_us(profiler, program):
    def without_addresses(text):
        return re.sub("0x[0-9a-f]{8,}", "", text)

    alone = opencl.alone(program)
    profiled = subprocess.run(**profiler.invocation("run", "-o", "rows.csv", "--", program),
                              capture_output=True, timeout=TIMEOUT_S)

    assert profiled.returncode == (alone.returncode or "nothing was measured" in profiled.stderr)
    assert without_addresses(profiled.stdout) == without_addresses(alone.stdout)
