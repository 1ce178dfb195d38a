# SPDX-License-Identifier: MIT
"""Scenes with one planted cause each get that cause, on llvmpipe.

The scenes whose answer depends on the machine's speed are in `scripts/bench causes`.
"""

import subprocess

import pytest

from support.profiling import SUBJECT, environment

SCENES = SUBJECT.with_name("scenes")
CAUSES = ["gpu", "compile", "upload", "readback", "program", "idle"]
HITCH_FRAME = 20
TRANSFER_B = 4096 * 4096 * 4


def run_scene(profiler, name, frames, *options):
    return profiler.unstarved(
        profiler.result("run", *options, SCENES, name, frames))


@pytest.mark.parametrize("per", ["draw", "frame"])
@pytest.mark.parametrize("cause", CAUSES)
def test_a_steady_cause(profiler, cause, per):
    result = run_scene(profiler, cause, 5 if cause == "compile" else 7, "--per", per,
                       "--frames", "3-")
    assert result.data["summary"]["verdict"]["cause"] == cause


@pytest.mark.parametrize("cause", CAUSES)
def test_a_hitch_names_its_cause_and_culprit(profiler, cause):
    data = run_scene(profiler, f"hitch-{cause}", HITCH_FRAME + 2, "--frames", "1-").data
    frame = next(frame for frame in data["frames"] if frame["frame"] == HITCH_FRAME)
    assert frame["cause"] == cause
    assert HITCH_FRAME in [slow["frame"] for slow in data["summary"]["slowest_frames"]]

    culprit = frame["culprit"]
    if cause in ("gpu", "compile"):
        assert culprit["label"] == "costly"
    if cause in ("upload", "readback"):
        call = "glTexSubImage2D" if cause == "upload" else "glGetTexImage"
        assert (culprit["call"], culprit["bytes"]) == (call, TRANSFER_B)


@pytest.mark.parametrize("scene, bottlenecks", [
    ("vertex", ["vertex"]), ("fragment", ["fragment"]), ("moving", ["fragment"]),
    # Counts cannot tell the sampler from the shader that uses it.
    ("sampler", ["sampler", "unknown"]),
])
def test_the_costly_program_and_its_bottleneck(profiler, scene, bottlenecks):
    summary = run_scene(profiler, scene, 8, "--frames", "1-").data["summary"]
    assert summary["verdict"]["bottleneck"] in bottlenecks
    assert summary["costliest_programs"][0]["label"] == "costly"
    assert summary["costliest_draws"][0]["count"] == 7


@pytest.mark.parametrize("scene", ["vertex", "fragment", "sampler"])
def test_experiments_leave_the_picture(profiler, scene):
    result = run_scene(profiler, scene, 4, "--explain")
    assert result.data["summary"]["costliest_draws"][0]["experiment"]["whole_ns"] > 0
    assert result.process.stdout == subprocess.run(
        [SCENES, scene, "4"], env=environment(), capture_output=True, text=True, check=True).stdout
