# SPDX-License-Identifier: MIT
"""A frame runs from one swap of its window to the next, whichever threads work on it."""

import itertools
import json
import re
import subprocess

import pytest

from support.profiling import SUBJECT, environment

WINDOWS = SUBJECT.with_name("windows")
FRAMES, HITCH = 12, 8
UPLOADED_B = 12 * 4096 * 4096 * 4
COMPUTE_NS, SLEEP_NS = 10e6, 50e6


def assert_frames_join(frames):
    for frame, following in itertools.pairwise(frames):
        assert frame["start_ns"] + frame["frame_time_ns"] == following["start_ns"]
        assert sum(frame["time_ns"].values()) == frame["frame_time_ns"]


@pytest.mark.parametrize("scene", ["pool", "handover", "contexts", "loader"])
def test_one_window_on_several_threads(profiler, scene):
    frames = profiler.result("run", WINDOWS, scene).frames
    assert [frame["window"] for frame in frames] == [0] * FRAMES
    assert_frames_join(frames[3:])

    assert [frame["upload_bytes"] for frame in frames] == [
        UPLOADED_B * (number == HITCH) for number in range(FRAMES)]
    assert (frames[HITCH]["cause"], frames[HITCH]["culprit"]["call"]) == ("upload", "glTexImage2D")
    assert all(frame["time_ns"]["program"] > 0.9 * COMPUTE_NS for frame in frames[3:])


def test_a_sleep_that_outlasts_a_loaders_upload_is_not_blamed_on_it(profiler):
    """For the second half of the wait no thread works, and nothing shows who will end it."""
    hitch = profiler.unstarved(profiler.result("run", WINDOWS, "background")).frames[HITCH]
    assert (hitch["cause"], hitch["upload_bytes"]) == ("unknown", UPLOADED_B)
    assert hitch["time_ns"]["upload"] == 0


def test_two_windows_on_one_thread(profiler):
    frames = profiler.result("run", WINDOWS, "panel").frames
    view, panel = ([frame for frame in frames if frame["window"] == window] for window in (0, 1))
    assert (len(view), len(panel)) == (FRAMES, FRAMES // 2)
    assert_frames_join(view)
    assert_frames_join(panel)

    assert all(frame["time_ns"]["other_windows"] >= 2 * SLEEP_NS for frame in panel[1:])
    assert all(frame["rank_ns"] <= frame["frame_time_ns"] - 2 * SLEEP_NS for frame in panel[1:])
    assert all(frame["time_ns"]["sleep"] > 0.9 * SLEEP_NS for frame in view)


def test_a_frame_is_compared_with_those_of_its_own_window(profiler):
    """The view is always slow, and the panel is quick but for its last frame."""
    data = profiler.result("run", WINDOWS, "panel").data
    for frame in data["frames"]:
        del frame["cause"]
        frame["time_ns"] = dict.fromkeys(frame["time_ns"], 0)
        frame["time_ns"]["program"] = 1e6 if frame["window"] else 50e6
    data["frames"][-1]["time_ns"]["program"] = 20e6
    (profiler.folder / "edited.json").write_text(json.dumps(data))
    assert [frame["frame"] for frame in profiler.report("", "edited.json").frames
            if frame["hitch"]] == [data["frames"][-1]["frame"]]


def test_a_frame_terminator_ends_a_frame(profiler):
    frames = profiler.result("run", WINDOWS, "terminator").frames
    assert [frame["draws"] for frame in frames] == list(range(1, FRAMES + 1))
    assert_frames_join(frames)


def test_a_replay_has_the_frames_that_apitrace_counts(profiler):
    trace = profiler.folder / "marked.trace"
    subprocess.run(["apitrace", "trace", "--api", "egl", "-o", trace, WINDOWS, "terminator"],
                   env=environment(), check=True, capture_output=True)
    calls = subprocess.run(["apitrace", "dump", "--calls=frame", trace], check=True,
                           capture_output=True, text=True).stdout
    ends = [int(number) for number in re.findall(r"^(\d+) glFrameTerminator", calls, re.MULTILINE)]

    frames = profiler.replay("", trace).frames
    assert [(frame["call_number"], frame["draws"]) for frame in frames] == list(
        zip(ends, range(1, FRAMES + 1), strict=True))
    assert [frame["frame"] for frame in profiler.replay("--frames 3-4", trace).frames] == [3, 4]
