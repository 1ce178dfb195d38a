# SPDX-License-Identifier: MIT
"""A program cannot tell that the layer read its state, or repeated its draws."""

import subprocess

import pytest

from support import places
from support.profiling import LLVMPIPE, SUBJECT, TIMEOUT_S, environment

UNSEEN = SUBJECT.with_name("unseen")


def profile_as_alone(profiler, flags, *scene, device=LLVMPIPE):
    variables = environment() if device == LLVMPIPE else places.simulated(device)
    alone = subprocess.run([UNSEEN, *scene], env=variables, capture_output=True, text=True,
                           check=True, timeout=TIMEOUT_S).stdout
    result = profiler.result("run", *flags.split(), UNSEEN, *scene, device=device)
    assert result.process.stdout == alone
    return result


def last_experiment(result):
    return result.data["draws"][result.rows[-1]["draw_id"]]["experiment"]


@pytest.mark.parametrize("variant", [
    "gles texture", "gles texture reused", "texture reused", "gles renderbuffer",
    "gles renderbuffer reused", "unpack", "unpack reused", "query", "query reused", "framebuffer"])
def test_what_another_context_deleted_stays_bound(profiler, variant):
    result = profile_as_alone(profiler, "--explain", "deleted", variant)
    assert result.process.stdout.startswith("red 40\nwidth 5, size 12,")
    assert "deleted by another context" in last_experiment(result)["left_out"]
    assert result.data["lost_rows"] == 0


def test_a_reused_name_is_safe_once_the_program_has_bound_it(profiler):
    result = profile_as_alone(profiler, "--explain", "deleted", "texture reused rebound")
    assert result.process.stdout.startswith("red 200\n")
    assert last_experiment(result)["tiny_textures_ns"] > 0


@pytest.mark.parametrize("scene, reason", [
    (["relinked", "failed"], "last link failed"),
    (["relinked", "elsewhere"], "can write to"),
    (["stream"], "counts in a query"),
    (["occlusion", "gles"], "counts in a query"),
])
def test_a_draw_that_would_be_counted_is_not_repeated(profiler, scene, reason):
    result = profile_as_alone(profiler, "--explain", *scene)
    assert result.process.stdout.endswith("error 0\n")
    assert reason in last_experiment(result)["left_out"]


def test_after_a_failed_link_the_old_shaders_get_the_cost(profiler):
    result = profile_as_alone(profiler, "", "relinked", "failed")
    assert len(set(result.column("program_id"))) == 1


@pytest.mark.parametrize("api", ["gl", "gles"])
def test_each_viewport_keeps_its_scissor(profiler, api):
    result = profile_as_alone(profiler, "--explain", "scissors", api)
    assert result.process.stdout == "scissors 01\nerror 0\n"
    assert last_experiment(result)["whole_ns"] > 0


def test_the_programs_monitor_counts_each_draw_once(profiler):
    result = profile_as_alone(profiler, "--explain", "monitor", "N vertices submitted",
                              device="hsw")
    assert result.process.stdout == "300:0 " * 4 + "error 0\n"
    assert "performance monitor" in last_experiment(result)["left_out"]


@pytest.mark.parametrize("per, status", [("draw", "busy"), ("frame", "program query")])
def test_the_programs_monitor_gets_its_metric_set(profiler, per, status):
    """No set has both counters."""
    result = profiler.result("run", "--per", per, "-c", "SamplersBusy", UNSEEN, "monitor",
                             "EuTypedReads0", device="hsw")
    assert [word.split(":")[1] for word in result.process.stdout.split()[:4]] == ["0"] * 4
    assert result.rows[-1]["status"] == status


def test_a_debug_group_that_gl_refuses_is_not_opened(profiler):
    result = profile_as_alone(profiler, "", "groups")
    assert result.column("group") == ["outer", "outer", "outer", ""]


@pytest.mark.parametrize("scope", ["local", "global"])
def test_a_plug_ins_draws_through_rtld_next_are_seen(profiler, scope):
    """The host finds the plug-in through its own search path, which dlopen() must still use."""
    result = profiler.result("run", SUBJECT.with_name("plug_in_host"), "libplug_in.so", scope)
    assert result.columns("frame", "vertices") == [(0, 30), (1, 30), (2, 30)]


def test_a_deeply_bound_plug_in_is_named_as_the_reason(profiler):
    process = subprocess.run(
        **profiler.invocation("run", SUBJECT.with_name("plug_in_host"), "libplug_in.so", "deep"),
        capture_output=True, timeout=TIMEOUT_S)
    assert "libplug_in.so with RTLD_DEEPBIND" in process.stderr


def test_a_program_from_spirv_is_known_by_its_content(profiler):
    result = profile_as_alone(profiler, "", "spirv")
    assert result.process.stdout == "error 0\n"
    assert result.column("program_id") == [0, 0, 1]
