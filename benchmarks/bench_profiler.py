# SPDX-License-Identifier: MIT
"""What `crocus-perf run` costs glmark2: live on llvmpipe, and as a trace on Haswell."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from support import places, profiling, x_server

from .rows import Row, in_turn

LIVE_ROUNDS = 41
LIVE_FRAMES = 60
TRACE_ROUNDS = 7

# A light, a middling and a heavy scene, for about a second each.
TRACE_FRAMES = {"build": 4000, "shadow": 1200, "refract": 450}
Words = Sequence[str | Path]
Environment = dict[str, str]


def _glmark2(frames: int, size: str = "800x600", scene: str = "build") -> Words:
    return ["glmark2", "--size", size, "--benchmark", f"{scene}:nframes={frames}:duration=1000"]


def _profiled(per: str, output: Path, program: Words) -> Words:
    return [profiling.command(), "run", "--per", per, "--output", output, "--", *program]


def _output(words: Words, environment: Environment) -> str:
    return subprocess.run(words, env=environment, capture_output=True, text=True, check=True).stdout


def _live_frame_us(words: Words, environment: Environment) -> float:
    """By glmark2's own account."""
    return 1e3 * float(re.findall(r"FrameTime: (\S+) ms", _output(words, environment))[0])


def _replayed_frame_us(words: Words, environment: Environment) -> float:
    frames, seconds = re.findall(r"(\d+) frames in (\S+) secs", _output(words, environment))[0]
    return 1e6 * float(seconds) / int(frames)


def peaks_mb(words: Words, environment: Environment, poll_s: float = 0.002) -> tuple[float, float]:
    """Peak resident memory of the command itself, and of the program with the layer in it."""
    process = subprocess.Popen(words, env=environment, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL)
    command_kb = 0
    while found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
        command_kb = int(found[1])
        time.sleep(poll_s)

    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    return command_kb / 1e3, usage.ru_maxrss / 1e3


def _live_time(folder: Path, environment: Environment) -> Iterator[Row]:
    program = _glmark2(LIVE_FRAMES)
    turns = [program, _profiled("frame", folder / "out.csv", program), program]
    alone, profiled, again = zip(*(
        [_live_frame_us(words, environment) for words in turns] for _ in range(LIVE_ROUNDS)
    ))
    yield Row("Frame time of glmark2 on llvmpipe (real), with --per frame", "us", alone, profiled,
              peer_name="alone")
    yield Row("The noise in that: the same with no profiler on either side", "us", alone, again,
              peer_name="alone")


def _replayed_time(folder: Path, environment: Environment, scene: str, frames: int) -> Row:
    """One frame, looped. On GBM a swap submits the frame and paces the player, as a window does."""
    whole, trace = folder / f"{scene}-whole.trace", folder / f"{scene}.trace"
    _output(["apitrace", "trace", "--output", whole, *_glmark2(4, scene=scene)], environment)
    _output(["apitrace", "trim", "--frames=0-2", "--output", trace, whole], environment)
    program: Words = ["eglretrace", "--headless", "--benchmark", f"--loop={frames}", trace]
    profiled = _profiled("frame", folder / "out.csv", program)
    haswell = {**places.simulated("hsw"), "WAFFLE_PLATFORM": "gbm",
               "WAFFLE_GBM_DEVICE": "/dev/dri/renderD128"}
    return Row(f"Frame time of glmark2's {scene} on Haswell, with --per frame", "us", *in_turn(
        TRACE_ROUNDS,
        lambda: _replayed_frame_us(program, haswell),
        lambda: _replayed_frame_us(profiled, haswell),
    ), peer_name="alone")


def _memory(folder: Path, environment: Environment) -> Iterator[Row]:
    def peaks(frames: int) -> tuple[float, float]:
        program = _glmark2(frames, "64x64")
        return peaks_mb(_profiled("draw", folder / "out.json", program), environment)

    short, long = in_turn(3, lambda: peaks(1000), lambda: peaks(10000))
    for index, name in enumerate(["the command", "glmark2 with the layer"]):
        yield Row(f"Peak memory of {name} over 10,000 frames, with --per draw", "MB",
                  [each[index] for each in short], [each[index] for each in long],
                  peer_name="1,000 frames")


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, x_server.running("-noreset") as display:
        environment = profiling.environment(DISPLAY=display)
        yield from _live_time(Path(folder), environment)
        for scene, frames in TRACE_FRAMES.items():
            yield _replayed_time(Path(folder), environment, scene, frames)
        yield from _memory(Path(folder), environment)
