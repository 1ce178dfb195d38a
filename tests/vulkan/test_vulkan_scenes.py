# SPDX-License-Identifier: MIT
"""Planted causes of a slow frame. tests/vulkan/scenes.c plants each in frame 7."""

from typing import Any

import pytest

from support import vulkan
from support.profiling import Profiler, Result


def play(profiler: Profiler, display: str, scene: str, flags: str = "") -> Result:
    return profiler.result("run", *flags.split(), "--", vulkan.SCENES, scene, DISPLAY=display)


def planted_frame(profiler: Profiler, result: Result) -> Any:
    """It has a culprit, unless a busy machine has starved it."""
    frame = result.frames[7]
    assert frame["culprit"] or frame["cause"] == "starved"
    return profiler.unstarved(result).frames[7]


@pytest.mark.parametrize("scene, cause, call, label", [
    ("fragment", "gpu", "vkCmdDraw", "heavy"),
    ("vertex", "gpu", "vkCmdDraw", "heavy"),
    ("compile", "compile", "vkCreateGraphicsPipelines", "late"),
    ("upload", "upload", "vkCmdCopyBuffer", ""),
    ("readback", "readback", "vkCmdCopyBuffer", ""),
    ("fence", "gpu", "vkCmdDispatch", "physics"),
    ("spin", "gpu", "vkCmdDispatch", "physics"),
    ("counter", "gpu", "vkCmdDispatch", "physics"),
])
def test_cause_and_culprit(profiler: Profiler, display: str, scene: str, cause: str, call: str,
                           label: str) -> None:
    frame = planted_frame(profiler, play(profiler, display, scene, "--no-stacks"))
    assert frame["cause"] == cause
    if frame["culprit"]:
        assert (frame["culprit"]["call"], frame["culprit"]["label"]) == (call, label)
    if scene in ("fragment", "vertex"):
        assert max(frame["bottleneck_ns"], key=frame["bottleneck_ns"].get) == scene


def test_a_wait_for_another_thread_is_blamed_on_its_work(profiler: Profiler, display: str) -> None:
    frame = planted_frame(profiler, play(profiler, display, "worker"))
    assert frame["cause"] == "program"
    assert not frame["culprit"] or frame["culprit"]["function"] == "simulate_world"


def test_a_wait_for_the_display_is_idle(profiler: Profiler, display: str) -> None:
    result = profiler.result("run", "--", vulkan.SUBJECT, "present", DISPLAY=display,
                             **vulkan.on_mock(profiler.folder, "vsync"))
    assert [frame["cause"] for frame in profiler.unstarved(result).frames].count("idle") >= 5


@pytest.mark.parametrize("program", [(vulkan.SCENES, "compile"), (vulkan.SUBJECT, "kinds")])
def test_a_saved_profile_gives_the_same_again(profiler: Profiler, display: str,
                                              program: tuple[object, str]) -> None:
    result = profiler.result("run", "-o", "out.csv", "-o", "out.trace.json",
                             "--", *program, DISPLAY=display)
    assert profiler.report("", "result.json").data == result.data
    for name in ["out.csv", "out.trace.json"]:
        assert "vkCmdDraw" in (profiler.folder / name).read_text()


def test_counters_and_explain_say_that_they_are_missing(profiler: Profiler, display: str) -> None:
    result = play(profiler, display, "none", "--explain")
    assert "Vulkan has no hardware counters and no --explain" in result.process.stderr
    assert len(result.rows) == 30


@pytest.mark.parametrize("words, reason", [
    (["--delay", 3600, vulkan.SCENES, "none"], "ended before the capture started"),
    (["--frames", 50, vulkan.SCENES, "none"], "ended after 10 frames"),
])
def test_an_empty_profile_says_why(profiler: Profiler, display: str, words: list[object],
                                   reason: str) -> None:
    assert reason in profiler.call("run", *words, status=1, DISPLAY=display).stderr


def test_a_present_is_not_the_gpus_beyond_its_work(profiler: Profiler, display: str) -> None:
    """The rest of the time in a present goes to the X server."""
    frames = play(profiler, display, "none", "--no-stacks").frames
    assert (sum(frame["cause_ns"]["gpu"] for frame in frames[6:])
            <= sum(frame["values"]["gpu_time"] for frame in frames[1:]))
