# SPDX-License-Identifier: MIT
"""Which part of a run is measured: --delay, --duration, --wait and --every."""

import json
import os
import pty
import re
import signal
import subprocess

import pytest

from support.profiling import SUBJECT, TIMEOUT_S

WAITING_RUN = ["run", "--wait", "--stop", "-o", "out.json", SUBJECT, "endless"]


def captured_frames(profiler):
    frames = json.loads((profiler.folder / "out.json").read_text())["frames"]
    numbers = [frame["frame"] for frame in frames]
    assert numbers == list(range(numbers[0], numbers[-1] + 1))
    return frames


def read_until(stream, pattern):
    """Gives the first match in what comes from a pipe or terminal."""
    text = ""
    while not (match := re.search(pattern, text)):
        more = os.read(stream, 4096)
        assert more, text
        text += more.decode()
    return match


def test_delay_and_duration(profiler):
    process = profiler.call("run", "--delay", "0.5", "--duration", "0.4", "--stop", "-o",
                            "out.json", SUBJECT, "endless")
    started_at = int(re.search(r"starts, at frame (\d+)", process.stderr)[1])
    frames = captured_frames(profiler)

    # The frame that was under way may be left out. None is shorter than 5 ms.
    assert frames[0]["frame"] - started_at in (-1, 0, 1)
    assert sum(frame["frame_time_ns"] for frame in frames) > 0.2e9
    assert f"frame {frames[-1]['frame'] + 20}\n" not in process.stdout


def test_a_signal_starts_and_ends_the_capture(profiler):
    invocation = profiler.invocation(*WAITING_RUN)
    with subprocess.Popen(**invocation, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, start_new_session=True) as process:
        read_until(process.stdout.fileno(), r"frame 10\n")
        process.send_signal(signal.SIGUSR1)
        first = int(read_until(process.stderr.fileno(), r"starts, at frame (\d+)\n")[1])
        read_until(process.stdout.fileno(), rf"frame {first + 5}\n")
        process.send_signal(signal.SIGUSR1)
        process.communicate(timeout=TIMEOUT_S)

    frames = captured_frames(profiler)
    assert process.returncode == 0
    assert 10 <= frames[0]["frame"] <= first + 1 and frames[-1]["frame"] >= first + 5


def test_enter_does_too_and_the_terminal_shows_frame_and_rate(profiler):
    ours, theirs = pty.openpty()
    invocation = profiler.invocation(*WAITING_RUN)
    with subprocess.Popen(**invocation, stdin=theirs, stdout=subprocess.DEVNULL, stderr=theirs,
                          start_new_session=True) as process:
        os.close(theirs)
        waited = read_until(ours, r"frame (\d+), ([\d.]+) frames/s, waiting")
        os.write(ours, b"\n")
        read_until(ours, r"frames/s, capturing(.|\n)*frames/s, capturing")
        os.write(ours, b"\n")
        read_until(ours, "wrote out.json")
        assert process.wait(TIMEOUT_S) == 0
    os.close(ours)

    assert 0 < float(waited[2]) <= 200
    assert captured_frames(profiler)[0]["frame"] >= int(waited[1])


def test_every_nth_frame_has_draws_and_the_others_are_whole(profiler):
    result = profiler.run("--every 3 --frames 1-", "frames", 8, 2, 3)
    assert [frame for frame, draw in result.columns("frame", "draw") if draw is not None] == [
        1, 1, 4, 4, 7, 7]
    assert [(frame["frame"], frame["values"]["vertices"]) for frame in result.data["frames"]] == [
        (frame, 9) for frame in range(1, 8)]


@pytest.mark.parametrize("options, message", [
    ("--every 0", "--every takes a whole number"),
    ("--every 2 --per frame", "--every needs"),
    ("--explain --per pass", "--explain needs"),
    ("--duration soon", "--duration takes a time"),
    ("--delay -1", "--delay takes a time"),
    ("--delay 1 --stop", "--stop needs"),
])
def test_bad_options(profiler, options, message):
    assert message in profiler.call("run", *options.split(), "true", status=2).stderr


def test_a_replay_in_several_passes_cannot_go_by_the_clock(profiler, passes_trace):
    process = profiler.call("replay", "-c", "all", "--duration", 1, passes_trace, device="hsw",
                            status=2)
    assert "use --frames" in process.stderr
