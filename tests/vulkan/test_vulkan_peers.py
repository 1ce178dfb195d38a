# SPDX-License-Identifier: MIT
"""The ways in which other Vulkan layers have broken, each with the validation layer below ours."""

import pytest

from support.vulkan import Profile, draws

EVERY_FRAME = [(frame, 3 * frame + 3, "exact") for frame in range(8)]


def test_a_swapchain_that_is_made_again(profile: Profile) -> None:
    """MangoHud issue 1259: a crash."""
    assert draws(profile("swapchains"), "frame", "vertices", "status") == EVERY_FRAME


@pytest.mark.parametrize("mock", ["", "gpu"])
@pytest.mark.parametrize("flags, frames", [("--every 2", slice(0, 8, 2)),
                                           ("--frames 3-5", slice(3, 6))])
def test_measuring_goes_on_and_off(profile: Profile, mock: str, flags: str, frames: slice) -> None:
    """MangoHud issue 1838: toggling it signalled a semaphore that was still in use."""
    result = profile("present", flags, mock=mock)
    assert draws(result, "frame", "vertices", "status") == EVERY_FRAME[frames]


def test_another_thread_presents(profile: Profile) -> None:
    """MangoHud issue 607: an abort."""
    assert draws(profile("present-thread"), "frame", "vertices", "status") == EVERY_FRAME


def test_timestamps_are_not_copied_too_early(profile: Profile) -> None:
    """VulkanProfiler issue 218: huge times on NVIDIA, for lack of a barrier."""
    result = profile("simultaneous", mock="gpu stale")
    assert set(result.column("status")) == {"exact"}
    assert sum(result.column("gpu_time")) <= result.data["vulkan"]["span_ns"]


def test_a_timestamp_that_runs_backwards_gives_no_time(profile: Profile) -> None:
    """The same issue, on a driver that a barrier does not help."""
    result = profile("again", mock="gpu backwards")
    assert result.columns("status", "gpu_time")[0] == ("disjoint", None)
    assert sum(result.column("gpu_time")[1:]) <= result.data["vulkan"]["span_ns"]


def test_a_compute_queue_presents(profile: Profile) -> None:
    """Mesa bug 111401: the overlay vanished."""
    result = profile("async-compute", mock="gpu queues")
    assert sorted(result.columns("frame", "queue", "call", "status")) == [
        (frame, queue, call, "exact") for frame in range(8)
        for queue, call in enumerate(["vkCmdDraw", "vkCmdDispatch"])]


@pytest.mark.parametrize("mock", ["", "gpu"])
def test_more_commands_than_a_query_pool_holds(profile: Profile, mock: str) -> None:
    """Tracy issue 663: queries were used again without a reset."""
    result = profile("many", mock=mock)
    assert result.columns("call", "status").count(("vkCmdFillBuffer", "exact")) == 5000
