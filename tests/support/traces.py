# SPDX-License-Identifier: MIT
"""Records a program of tests/apitrace with Debian's apitrace, and replays it."""

import os
import re
import signal
import subprocess

from support import places, sim_log
from support.gl_cases import wait_until
from support.true_values import Truth, claimed_ticks

TIMEOUT_S = 300


def record(folder, *arguments, program="frames"):
    trace = folder / f"{program}.trace"
    subprocess.run(
        ["apitrace", "trace", "--api", "egl", "--output", trace,
         places.BUILD / "tests/apitrace" / program, *arguments],
        env=places.simulated("hsw"), capture_output=True, check=True, timeout=TIMEOUT_S)
    return trace


def stop_once_recorded(process, trace, frames):
    """Ends the process group of an endless program, once its trace has that many frames on disk.

    apitrace drops its buffer if the signal comes while it writes a call.
    """
    def is_recorded():
        dump = subprocess.run(["apitrace", "dump", "--grep=SwapBuffers", trace],
                              capture_output=True)
        return dump.stdout.count(b"SwapBuffers") >= frames

    try:
        wait_until(is_recorded)
    finally:
        os.killpg(process.pid, signal.SIGTERM)
    process.communicate(timeout=TIMEOUT_S)


def vertices_by_frame(trace):
    """The vertex count of each draw call, as the trace has it."""
    calls = subprocess.run(["apitrace", "dump", trace], capture_output=True, text=True, check=True)
    frames = calls.stdout.split("eglSwapBuffers")[:-1]
    return [[int(count) for count in re.findall(r"glDrawArrays\(.*count = (\d+)", frame)]
            for frame in frames]


def replay(trace, folder, device, *arguments, options="", environment=None):
    """What eglretrace printed, and the simulator's log."""
    log = sim_log.Log(folder / "log.jsonl")
    run = subprocess.run(
        ["eglretrace", *arguments, trace], cwd=folder,
        env={**places.simulated(device, options=f"fatal=1,{options}", log=log.path),
             **(environment or {})},
        capture_output=True, text=True, timeout=TIMEOUT_S)
    assert run.returncode == 0, run.stderr
    return run.stdout, log


def truths(log, sizes, snapshot="rpc", claimed=None):
    """For each run of these draws, in the order run: the truth between the snapshots around it."""
    found, ticks = [], claimed_ticks(log, claimed or {})
    for batch in log.batches():
        events = [event for event in batch if event["event"] in (snapshot, "draw", "blit")]
        marks = [index for index, event in enumerate(events) if event["event"] == snapshot]
        for begin, end in zip(marks, marks[1:]):
            if [each["vertices"] for each in events[begin:end] if each["event"] == "draw"] == sizes:
                found.append(Truth(log, [sim_log.Span(events[begin], events[end])], ticks))
    return found
