# SPDX-License-Identifier: MIT
"""A row for each command that the GPU executes. Each test here also runs the validation layer."""

import collections
import signal

import pytest

from support import vulkan
from support.profiling import Profiler
from support.vulkan import Profile, draws

# On lavapipe the layer has the device copy the queries' results. On a GPU the host reads them.
each_way_of_reading = pytest.mark.parametrize("mock", ["", "gpu"])


def test_the_validation_layer_sees_a_planted_hazard(profile: Profile) -> None:
    profile("hazard", errors=("SYNC-HAZARD-WRITE-AFTER-WRITE",))


def test_the_validation_layer_lies_below_ours(profile: Profile) -> None:
    """The program forgets to enable a feature, which the profiler's layer enables for itself."""
    alone = vulkan.alone(vulkan.SUBJECT, "statistics-without-feature", **vulkan.VALIDATION)
    assert "VUID-VkQueryPoolCreateInfo-queryType-00791" in vulkan.complaints(alone)
    profile("statistics-without-feature")


@pytest.mark.parametrize("scenario", ["kinds", "shared-secondaries", "suspended", "views"])
def test_the_picture_is_the_same_as_alone(profile: Profile, scenario: str) -> None:
    alone = vulkan.alone(vulkan.SUBJECT, scenario).stdout
    assert alone.startswith("picture ")
    assert alone in profile(scenario).process.stdout


@each_way_of_reading
def test_each_kind_of_command(profile: Profile, mock: str) -> None:
    result = profile("kinds", mock=mock)
    assert set(result.columns("api", "status", "queue")) == {("Vulkan", "exact", 0)}
    assert result.columns("call", "direction", "bytes")[:8] == [
        ("vkCmdFillBuffer", None, 256),
        ("vkCmdUpdateBuffer", "to device", 16),
        ("vkCmdCopyBuffer", "to device", 128),
        ("vkCmdClearColorImage", None, None),
        ("vkCmdCopyBufferToImage2", "to device", 512),
        ("vkCmdBlitImage", "on device", None),
        ("vkCmdDispatch", None, None),
        ("vkCmdBeginRenderPass", None, None),
    ]
    assert result.columns("label", "work_items")[6] == ("fill", 160)
    assert draws(result, "call", "label", "group", "vertices", "primitives") == [
        ("vkCmdDraw", "list", "queue/outer/inner", 3, 1),
        ("vkCmdDraw", "list", "queue/outer", 24, 8),
        ("vkCmdDrawIndirect", "list", "queue", 30, 10),
        ("vkCmdDrawIndexed", "list", "queue", 9, 3),
        ("vkCmdDraw", "strip", "queue", 7, 5),
    ]
    one, *others = draws(result, "fragments")
    assert one >= 128 * 128 and others == [8 * one, 10 * one, 0, 0]
    assert result.columns("call", "direction")[-2:] == [
        ("vkCmdClearAttachments", None), ("vkCmdCopyImageToBuffer", "from device")]


@each_way_of_reading
@pytest.mark.parametrize("scenario, count", [("again", 10), ("simultaneous", 5)])
def test_each_execution_has_its_own_values(profile: Profile, mock: str, scenario: str,
                                           count: int) -> None:
    assert draws(profile(scenario, mock=mock), "status", "vertices") == [
        ("exact", 3 * n) for n in range(1, count + 1)]


def test_work_that_waits_for_a_later_signal(profile: Profile) -> None:
    """Not on the mock GPU: lavapipe below it would wait for the whole queue to read a query."""
    assert draws(profile("timeline"), "status", "vertices") == [
        ("exact", 3 * n) for n in range(1, 5)]


@each_way_of_reading
def test_secondary_command_buffers(profile: Profile, mock: str) -> None:
    assert draws(profile("secondaries", mock=mock), "label", "vertices", "status") == [
        ("light", 6, "exact"), ("heavy", 3, "exact"), ("light", 9, "exact")] * 2


def test_a_shared_secondary_is_timed_from_outside(profile: Profile) -> None:
    result = profile("shared-secondaries")
    rows = result.columns("status", "gpu_time")
    assert [(status, time is not None) for status, time in rows] == [
        ("enclosed", False), ("enclosed", False), ("enclosing", True),
        ("enclosed", False), ("enclosed", False), ("enclosing", True),
        ("exact", True), ("exact", True)]
    assert "Vulkan allows no timestamp" in result.process.stderr


@each_way_of_reading
def test_a_pass_through_several_command_buffers(profile: Profile, mock: str) -> None:
    assert draws(profile("suspended", mock=mock), "vertices", "status") == [
        (6, "exact"), (3, "exact"), (12, "exact"),
        (6, "exact"), (15, "enclosed"), (15, "enclosed"), (12, "enclosed")]


def test_multiview(profile: Profile) -> None:
    """Not on the mock GPU: lavapipe 22.3 gives the host no result for a second view."""
    result = profile("views")
    assert draws(result, "status") == ["exact"] * 42
    assert min(draws(result, "gpu_time")) > 0
    assert min(draws(result, "fragments")) >= 2 * 128 * 128


def test_a_tiler_is_timed_by_the_pass(profile: Profile) -> None:
    result = profile("secondaries", mock="gpu tiler")
    assert set(draws(result, "status", "gpu_time")) == {("enclosed", None)}
    assert result.columns("call", "status").count(("vkCmdBeginRenderPass", "enclosing")) == 3


def test_the_programs_own_query_is_undisturbed(profile: Profile) -> None:
    result = profile("statistics")
    assert "vertices 6\n" in result.process.stdout
    assert draws(result, "vertices") == [3, 6, 9]
    assert draws(result, "fragments")[1] is None


def test_several_queues(profile: Profile) -> None:
    result = profile("queues", mock="gpu queues")
    rows = result.columns("call", "queue", "bytes", "status")
    assert [row[1:] for row in rows if row[0] == "vkCmdFillBuffer"] == [
        (queue, 256 * (queue + 1), "exact") for queue in range(4) for _ in range(2)]
    assert [row[1] for row in rows if row[3] == "enclosing"] == [0, 1]


def test_several_devices_and_threads(profile: Profile) -> None:
    result = profile("threads")
    assert collections.Counter(draws(result, "vertices")) == {6: 20, 9: 20, 12: 200}
    assert len(set(draws(result, "queue"))) == 3


def test_timestamps_that_wrap(profile: Profile) -> None:
    result = profile("again", mock="gpu narrow")
    assert set(result.column("status")) == {"exact"}
    assert sum(result.column("gpu_time")) <= result.data["vulkan"]["span_ns"]


def test_unknown_commands_and_structures_pass_through(profiler: Profiler) -> None:
    result = profiler.result("run", "--", vulkan.SUBJECT, "unknown",
                             **vulkan.on_mock(profiler.folder, "gpu"))
    for words in ["unknown structure", "unknown command with 42", "driver lacks is absent"]:
        assert words in result.process.stdout
    assert draws(result, "vertices") == [3]


def test_a_lost_device(profile: Profile) -> None:
    result = profile("lost", mock="gpu lost")
    assert "lost after" in result.process.stdout
    assert result.column("status") == ["exact"] * 4 + ["gpu reset"]


@pytest.mark.parametrize("scenario, status", [("exit", "exact"), ("blocked", "unfinished")])
def test_an_exit_with_work_pending(profiler: Profiler, scenario: str, status: str) -> None:
    assert profiler.result("run", "--", vulkan.SUBJECT, scenario).column("status") == [status]


def test_an_instance_that_is_destroyed_before_its_device(profiler: Profiler) -> None:
    """With frames, the last rows are still pending when the loader unloads the driver."""
    result = profiler.result("run", "--frame-end", "flush", "--", vulkan.SUBJECT, "leaked-device",
                             **vulkan.on_mock(profiler.folder, "gpu"))
    assert draws(result, "vertices", "status") == [(3, "exact")]


def test_a_signal_handler_that_exits_within_the_layer(profiler: Profiler) -> None:
    """Only the layer asks for a fence's status, and the mock driver then raises the signal."""
    result = profiler.result("run", "--", vulkan.SUBJECT, "interrupted", status=1,
                             **vulkan.on_mock(profiler.folder, "gpu interrupt"))
    assert result.data["lost_rows"] == 1


@each_way_of_reading
def test_a_secondary_that_outlasts_the_capture(profile: Profile, mock: str) -> None:
    """Its queries must still be reset before each use."""
    result = profile("kept-secondary", "--frame-end flush --frames 0-1", mock=mock)
    assert draws(result, "frame", "vertices", "status") == [(0, 3, "exact"), (1, 3, "exact")]


def test_shader_objects_take_the_place_of_a_pipeline(profiler: Profiler) -> None:
    result = profiler.result("run", "--", vulkan.SUBJECT, "shader-objects",
                             **vulkan.on_mock(profiler.folder, "gpu"))
    assert draws(result, "label") == ["pipeline", "same", "other", "pipeline"]
    keys = {kernel["name"]: kernel["key"] for kernel in result.data["vulkan"]["kernels"]}
    assert all(keys.values()) and keys["pipeline"] == keys["same"] != keys["other"]
    assert result.columns("label", "work_items")[4:6] == [("fill", 32), ("object", 48)]


def test_a_crash_keeps_what_was_finished(profile: Profile) -> None:
    result = profile("crash", status=-signal.SIGKILL)
    assert draws(result, "vertices") == [3]
    assert result.data["lost_rows"] == 1 and not result.data["complete"]


@pytest.mark.parametrize("mock", ["", "gpu"])
@pytest.mark.parametrize("level", ["draw", "pass", "frame"])
def test_each_level(profile: Profile, mock: str, level: str) -> None:
    result = profile("present", f"--per {level}", mock=mock)
    assert result.columns("frame", "vertices", "status") == [
        (frame, 3 * frame + 3, "exact") for frame in range(8)]
    assert all(frame["values"]["gpu_time"] > 0 for frame in result.frames)


def test_a_submit_can_end_a_frame(profile: Profile) -> None:
    assert draws(profile("again", "--frame-end flush"), "frame") == list(range(10))


def test_pipelines_are_known_by_their_code(profile: Profile) -> None:
    programs = profile("pipelines", "--frame-end flush").data["programs"]
    keys = {program["label"]: program["key"] for program in programs}
    assert "twin" not in keys or keys["twin"] == keys["first"]
    assert len({keys["first"], keys["variant"], keys["long"]}) == 3
    sources = "".join(source["text"] for source in programs[0]["sources"])
    assert "OpEntryPoint Vertex" in sources and "void main()" in sources


@pytest.mark.parametrize("mock, is_asked", [("gpu intel", True), ("gpu", False)])
def test_only_known_drivers_are_asked_for_statistics(profile: Profile, mock: str,
                                                     is_asked: bool) -> None:
    result = profile("pipelines", "--frame-end flush", mock=mock)
    assert ("asked for statistics" in result.process.stderr) == is_asked
    assert bool(result.data["shaders"]) == is_asked
