# SPDX-License-Identifier: MIT
"""Real programs under Xvfb on llvmpipe, against an apitrace of the same frames."""

import re
import subprocess

import pytest

from support import places, traces, x_server
from support.profiling import TIMEOUT_S, environment
from support.sim_log import Log

FRAMES = 6
GLMARK2_SCENES = ["--size", "320x240"] + [
    word for scene in ("build", "texture", "shadow", "desktop")
    for word in ("-b", f"{scene}:nframes={FRAMES}")
]


def calls(trace):
    dump = subprocess.run(["apitrace", "dump", "--multiline=no", trace], check=True,
                          capture_output=True, text=True, errors="replace").stdout
    return re.findall(r"^\d+ (\w+)\((.*)", dump, re.MULTILINE)


def draws_in(trace):
    """(frame, vertices) of each draw, as the trace's calls name them."""
    frame, lists, draws = 0, {}, []
    for name, arguments in calls(trace):
        if name.endswith("SwapBuffers"):
            frame += 1
        elif name == "glNewList":
            compiling = arguments.split(",")[0]
            lists[compiling] = 0
        elif name.startswith("glVertex3"):
            lists[compiling] += 1
        elif name == "glCallList":
            draws.append((frame, lists[arguments.split(")")[0]]))
        elif name in ("glDrawArrays", "glDrawElements"):
            draws.append((frame, int(re.search(r"count = (\d+)", arguments)[1])))
    return draws


def measured_draws(result):
    return [(frame, vertices)
            for frame, call, vertices in result.columns("frame", "call", "vertices")
            if call in ("glCallList", "glDrawArrays", "glDrawElements")]


def trace_glmark2(program, api, display, path):
    subprocess.run(["apitrace", "trace", "--api", api, "-o", path, program, *GLMARK2_SCENES],
                   env=environment(DISPLAY=display), check=True, capture_output=True,
                   timeout=TIMEOUT_S)
    return path


@pytest.fixture(scope="module")
def glmark2_trace(display, tmp_path_factory):
    return trace_glmark2("glmark2", "gl", display, tmp_path_factory.mktemp("gl") / "glmark2.trace")


@pytest.fixture(scope="module")
def glxgears_trace(display, tmp_path_factory):
    """glxgears never ends, so it is stopped once its calls show enough frames."""
    path = tmp_path_factory.mktemp("gears") / "endless.trace"
    with subprocess.Popen(["apitrace", "trace", "-o", path, "glxgears"], stderr=subprocess.DEVNULL,
                          stdout=subprocess.DEVNULL, env=environment(DISPLAY=display),
                          start_new_session=True) as process:
        traces.stop_once_recorded(process, path, FRAMES)
    trimmed = path.with_name("glxgears.trace")
    subprocess.run(["apitrace", "trim", f"--frames=0-{FRAMES - 1}", "-o", trimmed, path],
                   check=True, capture_output=True)
    return trimmed


def test_glxgears_linked_to_glx(profiler, display, glxgears_trace):
    result = profiler.result("run", "--frames", f"0-{FRAMES - 1}", "--stop", "glxgears",
                             DISPLAY=display)
    assert "llvmpipe" in result.data["device"]

    # Mesa compiles each gear into 4 vertices more than it was given: where a normal first
    # appears inside a strip, it starts the strip again from the last two.
    in_trace = draws_in(glxgears_trace)
    assert len(in_trace) == 3 * FRAMES
    assert measured_draws(result) == [(frame, vertices + 4) for frame, vertices in in_trace]
    assert measured_draws(profiler.replay("", glxgears_trace)) == measured_draws(result)
    assert all(result.column("gpu_time"))


def test_the_trial_context_does_not_reset_the_x_server(profiler):
    """A property of the root window lasts until the server resets, as its last client leaves."""
    script = "xprop -root -f MARK 8s -set MARK kept && xprop -root MARK"
    with x_server.running() as display:
        process = profiler.call("run", "sh", "-c", script, DISPLAY=display, status=1)
        assert '"kept"' in process.stdout


def test_glmark2_through_dlopen_and_glx(profiler, display, glmark2_trace):
    result = profiler.result("run", "glmark2", *GLMARK2_SCENES, DISPLAY=display)
    in_trace = draws_in(glmark2_trace)
    assert in_trace[-1][0] == 4 * FRAMES - 1
    assert measured_draws(result) == in_trace
    assert set(result.column("status")) == {"exact"} and max(result.column("pass")) > 1


def test_glmark2_through_dlopen_and_egl_with_gles(profiler, display, tmp_path):
    result = profiler.result("run", "glmark2-es2", *GLMARK2_SCENES, DISPLAY=display)
    in_trace = draws_in(trace_glmark2("glmark2-es2", "egl", display, tmp_path / "es2.trace"))
    assert in_trace and measured_draws(result) == in_trace
    assert {context["api"] for context in result.data["contexts"]} == {"GLES"}


@pytest.mark.parametrize("end", ["destroy", "close", "exit"])
def test_glx_contexts_that_are_not_current_give_their_last_rows(profiler, display, end):
    result = profiler.result("run", places.BUILD / "tests/profiler/subject_glx", end,
                             DISPLAY=display)
    assert result.columns("context", "vertices") == [(0, 3), (1, 6), (2, 9)]


def test_glmark2_trace_on_haswell_with_all_counters(profiler, glmark2_trace, tmp_path):
    result = profiler.replay("-c all", glmark2_trace, device="hsw", CROCUS_SIM_LOG=tmp_path / "log")
    assert measured_draws(result) == draws_in(glmark2_trace)
    assert set(result.column("status")) == {"exact"} and "warning" not in result.process.stderr
    assert all(value is not None for row in result.rows for value in row["values"].values())

    # Each of Intel's sets has a counter of its own, so it takes them all and no more.
    log = Log(tmp_path / "log")
    assert result.data["replay_passes"] == len(log.metric_sets) == 6
    assert {"EuActive", "GtiCmdStreamerMemoryReads", "Sampler0L2CacheMisses", "IaVertices",
            "fragments_per_primitive"} <= set(result.rows[0]["values"])
    assert not log.events("violation")


def test_glxgears_trace_on_haswell_with_all_counters(profiler, glxgears_trace, tmp_path):
    result = profiler.replay("-c all", glxgears_trace, device="hsw",
                             CROCUS_SIM_LOG=tmp_path / "log")
    drawn = sum(draw["vertices"] for draw in Log(tmp_path / "log").events("draw"))
    assert sum(result.column("vertices")) * result.data["replay_passes"] == drawn
    assert len(measured_draws(result)) == 3 * FRAMES


def test_gen5_has_no_counters_and_still_gives_times(profiler, glxgears_trace):
    result = profiler.replay("--per frame", glxgears_trace, device="ilk")
    assert result.column("frame") == list(range(FRAMES)) and all(result.column("frame_time"))
    assert "cannot measure gpu_time, fragments" in result.process.stderr
