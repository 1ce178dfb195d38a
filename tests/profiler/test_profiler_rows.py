# SPDX-License-Identifier: MIT
"""Rows of `run`, against what the subject is written to draw and what the simulator logs."""

import subprocess

import pytest

from support import places
from support.profiling import LLVMPIPE, SUBJECT
from support.sim_log import Log

on_both = pytest.mark.parametrize("device", [LLVMPIPE, "hsw"])

# pass, draw, call, label, group, framebuffer's label, vertices, primitives
PASSES_FRAME = [
    (0, 0, "glClear", "", "shadows", "shadow map", 0, 0),
    (0, 1, "glDrawArrays", "depth", "shadows", "shadow map", 6, 2),
    (1, 2, "glDrawArraysInstanced", "water", "scene/lake", "", 6, 2),
    (1, 3, "glDrawArrays", "depth", "scene", "", 3, 1),
    (1, 4, "glDispatchCompute", "cull", "", "", 0, 0),
]


@pytest.mark.parametrize("device", [LLVMPIPE, "hsw", "bdw", "chv", "ivb"])
def test_draws_carry_their_place_labels_and_counts(profiler, device):
    result = profiler.run("--per draw", "passes", 3, device=device)
    assert result.columns("pass", "draw", "call", "label", "group", "framebuffer_label",
                          "vertices", "primitives") == PASSES_FRAME * 3
    assert result.column("frame") == [0] * 5 + [1] * 5 + [2] * 5
    assert set(result.column("status")) == {"exact"}
    assert result.data["simulated"] == (device != LLVMPIPE)

    programs = result.column("program")
    assert programs[0] == 0 and programs[1] == programs[3] and len(set(programs)) == 4


@on_both
def test_passes_and_frames_hold_their_draws(profiler, device):
    passes = profiler.run("--per pass", "passes", 2, device=device)
    assert passes.columns("frame", "pass", "draws", "label", "vertices") == [
        (frame, *rest) for frame in (0, 1) for rest in [(0, 2, "depth", 6), (1, 3, "water", 9)]]

    frames = profiler.run("--per frame", "passes", 2, device=device)
    assert frames.columns("frame", "pass", "draws", "vertices") == [
        (0, None, 5, 15), (1, None, 5, 15)]
    assert all(0 < cpu <= whole for cpu, whole in frames.columns("cpu_time", "frame_time"))
    assert [frame["values"]["vertices"] for frame in passes.data["frames"]] == [15, 15]


def test_llvmpipe_gives_each_draw_its_own_fragments_and_time(profiler):
    result = profiler.run("--frames 1-", "passes", 12)
    half_of_viewport = 256 * 256 / 2
    for triangles, fragments in result.columns("primitives", "fragments"):
        # The llvmpipe of Mesa 22.3 counts whole blocks of 4 by 4 along the diagonal.
        assert fragments == pytest.approx(triangles * half_of_viewport, rel=0.03)

    # It has 30 sines in each fragment.
    assert result.data["summary"]["costliest_draws"][0]["name"] == "scene/lake: water"
    assert {metric["name"]: metric["providers"] for metric in result.data["metrics"]} == {
        "gpu_time": ["timer query"], "cpu_time": ["CPU clock"], "vertices": ["statistics query"],
        "primitives": ["statistics query"], "fragments": ["statistics query"]}


def test_counters_are_the_simulated_truth(profiler, tmp_path):
    result = profiler.run("-c gpu_time,fragments,VsThreads", "frames", 2, 4, 3000, device="hsw",
                          CROCUS_SIM_LOG=tmp_path / "log", CROCUS_SIM_OPTIONS="draw_time=3ms")
    log = Log(tmp_path / "log")
    draws = log.events("draw")
    assert len(draws) == 8 and not log.events("violation")
    assert result.column("fragments") == [draw["fragments"] for draw in draws]
    assert result.column("VsThreads") == [(draw["vertices"] + 1) // 2 for draw in draws]
    assert result.column("gpu_time") == pytest.approx([3e6] * 8, rel=0.02)


def test_a_gpu_on_another_driver_falls_down_the_chain(profiler):
    """Stock Mesa has monitors too, but no status, so its counters are not used."""
    libraries = f"LD_LIBRARY_PATH={places.libdir(places.STOCK)}:{places.libdir()}"
    result = profiler.result("run", "-c", "gpu_time,vertices,EuActive", "env", libraries, SUBJECT,
                             "frames", 2, 2, 30, device="hsw", CROCUS_SIM_OPTIONS="draw_time=3ms")
    assert [metric["providers"] for metric in result.data["metrics"]] == [
        ["timer query"], ["statistics query"], []]
    assert result.columns("vertices", "EuActive") == [(30, None), (33, None)] * 2
    assert result.column("gpu_time") == pytest.approx([3e6] * 4, rel=0.02)
    assert "the driver could not measure EuActive" in result.process.stderr


@pytest.mark.parametrize("per", ["draw", "frame"])
def test_a_compile_takes_nothing_from_a_batch_that_was_not_yet_submitted(profiler, per):
    """Each frame has a clear, a draw, and the first draw of a new program."""
    libraries = f"LD_LIBRARY_PATH={places.libdir(places.STOCK)}:{places.libdir()}"
    result = profiler.result("run", "-c", "gpu_time", "--per", per, "env", libraries,
                             "GALLIUM_THREAD=0", SUBJECT.with_name("scenes"), "compile", 3,
                             device="hsw", CROCUS_SIM_OPTIONS="draw_time=100ms")
    assert any(result.column("compile_ns"))
    assert [frame["values"]["gpu_time"] for frame in result.frames] == pytest.approx(
        [200e6] * 3, rel=0.01)
    assert set(result.column("status")) == {"exact"}


# softpipe takes a timestamp at once, as NVIDIA's driver may, but has next to nothing to compile.
# llvmpipe under that name is timed in the same way, and compiles for milliseconds.
TIMER_RUNS_THROUGH_COMPILES = {"force_gl_renderer": "softpipe", "MESA_SHADER_CACHE_DISABLE": "true"}


@pytest.mark.parametrize("flags, statuses", [
    ("--per draw -c gpu_time", ["exact", "exact", "compiled"]),
    ("--per frame -c gpu_time", ["compiled"]),
    ("--per frame -c vertices", ["exact"]),
])
def test_a_time_that_ran_through_a_compile_is_not_called_exact(profiler, flags, statuses):
    """The scene is the one above."""
    result = profiler.result("run", *flags.split(), SUBJECT.with_name("scenes"), "compile", 3,
                             **TIMER_RUNS_THROUGH_COMPILES)
    assert result.column("status")[-2 * len(statuses):] == statuses * 2
    assert [frame["status"] for frame in result.frames] == [statuses[-1]] * 3
    assert all(None not in row["values"].values() for row in result.rows)


def test_an_empty_value_is_explained_before_a_compile(profiler):
    """The first draw compiles, and only the last cannot be counted."""
    result = profiler.run("--per frame", "gles", **TIMER_RUNS_THROUGH_COMPILES)
    assert result.column("compile_ns")[0] > 0
    assert result.columns("vertices", "status") == [(None, "uncountable")]


@on_both
@pytest.mark.parametrize("per, vertices", [("draw", [3, 6, 12, 9, 12]), ("frame", [42])])
def test_begin_end_and_display_lists(profiler, device, per, vertices):
    assert profiler.run(f"--per {per}", "immediate", device=device).column("vertices") == vertices


def test_gles_without_statistics_counts_from_the_calls(profiler):
    result = profiler.run("", "gles")
    assert result.columns("vertices", "primitives", "fragments", "status") == [
        (5, 3, None, "exact"), (12, 4, None, "exact"), (3, 1, None, "exact"),
        (None, None, None, "uncountable")]
    assert sum(result.column("gpu_time")) > 0
    assert "uses GLES, where this driver cannot count fragments" in result.process.stderr


def test_gles_on_our_driver_has_everything(profiler):
    result = profiler.run("", "gles", device="hsw")
    assert result.columns("vertices", "primitives") == [(5, 3), (12, 4), (3, 1), (3, 1)]
    assert all(result.column("fragments")) and result.data["contexts"][0]["api"] == "GLES"


@pytest.mark.parametrize("frames, expected", [("2-4", [2, 3, 4]), ("5", [5]), ("6-", [6, 7])])
def test_frame_ranges(profiler, frames, expected):
    assert profiler.run(f"--frames {frames}", "frames", 8, 1, 3).column("frame") == expected


@on_both
def test_stop_ends_an_endless_program(profiler, device):
    result = profiler.run("--frames 1-3 --stop", "frames", 2**31 - 1, 1, 3, device=device)
    assert result.columns("frame", "vertices") == [(1, 3), (2, 3), (3, 3)]


def test_a_program_that_never_swaps(profiler):
    assert profiler.run("--per frame", "offscreen").column("vertices") == [18]
    result = profiler.run("--per frame --frame-end finish", "offscreen")
    assert result.column("vertices") == [3, 6, 9]


def test_the_programs_of_a_script_share_one_table(profiler):
    script = f"cd / && '{SUBJECT}' frames 2 1 3 && '{SUBJECT}' frames 1 1 30"
    result = profiler.result("run", "--", "sh", "-c", script)
    assert result.columns("frame", "context", "vertices") == [(0, 0, 3), (1, 0, 3), (2, 1, 30)]


def test_shaders_are_reported_for_each_program(profiler):
    # Twice, since a second run could take its shaders from Mesa's cache.
    for _ in range(2):
        result = profiler.run("", "passes", 1, device="hsw")
    shaders = {(shader["label"], shader["stage"], shader["simd_width"]): shader
               for shader in result.data["shaders"]}
    water, plain = shaders["water", "FS", 16], shaders["depth", "FS", 16]
    assert water["program"] == result.rows[2]["program"]
    assert water["instructions"] > plain["instructions"] > 0 and water["spills"] == 0
    assert f"{water['instructions']} inst" in water["message"]
    assert {("water", "VS"), ("cull", "CS")} <= {key[:2] for key in shaders}


def test_a_held_oa_unit_is_a_status_and_no_zero(profiler):
    result = profiler.run("-c vertices,EuActive", "frames", 2, 1, 6, device="hsw",
                          CROCUS_SIM_OPTIONS="oa_held=1")
    assert result.columns("vertices", "EuActive", "status") == [(6, None, "held")] * 2
    assert "another process holds" in result.process.stderr


def test_a_held_oa_unit_leaves_a_true_zero(profiler):
    result = profiler.run("-c CsInvocations,CsThreads", "frames", 1, 1, 6, device="hsw",
                          CROCUS_SIM_OPTIONS="oa_held=1")
    assert result.columns("CsInvocations", "CsThreads") == [(0, None)]


@pytest.mark.parametrize("unit, verdict", [
    ("cpu", "none"), ("vertex", "vertex"), ("fragment", "fragment"), ("sampler", "sampler"),
    ("memory", "memory"),
])
def test_the_verdict_names_the_simulated_bottleneck(profiler, tmp_path, unit, verdict):
    # At a low clock the GPU's time outweighs the CPU's on a loaded machine too. The memory's
    # rule is about a rate, so there the work itself is what lasts.
    options = "" if unit in ("cpu", "memory") else "mhz=350"
    result = profiler.run("--per frame --memory-bandwidth 25.6", "bound_by", unit, device="hsw",
                          CROCUS_SIM_LOG=tmp_path / "log", CROCUS_SIM_OPTIONS=options)
    if unit != "cpu":
        assert {draw["bottleneck"] for draw in Log(tmp_path / "log").events("draw")} == {unit}
    assert profiler.unstarved(result).summary["verdict"]["bottleneck"] == verdict


@pytest.mark.parametrize("device", ["hsw", "skl"])
def test_shaders_from_mesas_cache_have_the_same_statistics(profiler, device):
    cache = profiler.folder / "cache"
    variables = {"MESA_SHADER_CACHE_DIR": cache, "MESA_SHADER_CACHE_DISABLE": "false"}
    cold, warm = (profiler.run("", "passes", 1, device=device, **variables).data["shaders"]
                  for _ in range(2))
    assert cold == warm
    assert {(shader["label"], shader["stage"]) for shader in warm} >= {
        ("depth", "VS"), ("depth", "FS"), ("water", "VS"), ("water", "FS"), ("cull", "CS")}


def test_the_program_fills_mesas_shader_cache(profiler):
    cache = profiler.folder / "cache"
    invocation = profiler.invocation("run", SUBJECT, "passes", 1, device="hsw",
                                     MESA_SHADER_CACHE_DIR=cache)
    del invocation["env"]["MESA_SHADER_CACHE_DISABLE"]
    subprocess.run(**invocation, check=True, capture_output=True)
    assert any(path.is_file() for path in cache.rglob("*"))
