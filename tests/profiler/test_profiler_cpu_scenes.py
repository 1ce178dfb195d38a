# SPDX-License-Identifier: MIT
"""Scenes with a planted cause on the CPU, in C and C++, get that cause and its function.

The rules themselves are tested on made-up samples, in tests/analysis. Each cause is sized by
outweigh.h, so that it is the right answer on a machine of any speed and under any load.
"""

import collections
import json
import re

import pytest

from support.profiling import SUBJECT

HITCH_FRAME = 12
HITCH_MS = 150
PROGRAMS = {"C": SUBJECT.with_name("cpu_scenes"), "C++": SUBJECT.with_name("cpu_scenes_cpp")}


def run_hitch(profiler, language, scene, *options):
    result = profiler.result("run", *options, PROGRAMS[language], f"hitch-{scene}",
                             HITCH_FRAME + 2, HITCH_MS)
    return result, result.frames[HITCH_FRAME]


def thread_names(result):
    return {thread["thread"]: thread["name"] for thread in result.data["stacks"]["threads"]}


@pytest.mark.parametrize("language, scene, cause, function, is_on_worker", [
    ("C", "function", "program", "rebuild_navmesh", False),
    ("C", "memcpy", "program", "copy_vertices", False),
    ("C", "worker", "program", "animate_crowd", True),
    ("C", "bystander", "program", "animate_crowd", True),
    ("C", "lock", "program", "animate_crowd", True),
    ("C", "state", "driver", "set_materials", False),
    ("C", "objects", "driver", "churn_textures", False),
    ("C", "file", "io", "read_level", False),
    ("C++", "function", "program", "world::Navmesh::rebuild", False),
    ("C++", "worker", "program", "world::Crowd::animate", True),
    ("C++", "join", "program", "world::Crowd::animate", True),
    ("C++", "state", "driver", "Renderer::set_materials", False),
    ("C++", "file", "io", "world::read_level", False),
])
def test_a_hitch_names_its_function(profiler, language, scene, cause, function, is_on_worker):
    result, frame = run_hitch(profiler, language, scene)
    culprit = frame["culprit"]
    assert (frame["cause"], culprit["function"]) == (cause, function)
    assert culprit["module"] == PROGRAMS[language].name
    if is_on_worker:
        assert thread_names(result)[culprit["thread"]] == culprit["thread_name"] == "worker"
    else:
        assert culprit["thread"] == frame["thread"]
    assert re.search(rf"^ +{HITCH_FRAME} .* {cause} .*{function}", profiler.call(
        "report", "--frames", HITCH_FRAME, "result.json").stdout, re.MULTILINE)

    if scene == "function":
        assert culprit["callers"][0].endswith("load_chunk")
    if scene == "state":
        assert culprit["call"] == "glTexParameteri"
    if scene == "worker":
        assert culprit["candidates"][0].startswith(function)


def test_major_page_faults_are_io(profiler):
    """Where the folder is in memory, as on tmpfs, touching the file waits for no disk."""
    _, frame = run_hitch(profiler, "C", "faults")
    assert frame["time_ns"]["sleep"] - frame["cause_ns"]["io"] < frame["frame_time_ns"] / 10
    assert frame["cause"] != "io" or frame["culprit"]["function"] == "touch_level"


@pytest.mark.parametrize("language, options", [("C", []), ("C++", ["--no-stacks"])])
def test_other_processes_on_the_core_starve_a_frame(profiler, language, options):
    _, frame = run_hitch(profiler, language, "starved", *options)
    assert frame["cause"] == "starved"
    assert HITCH_MS * 0.5e6 < frame["culprit"]["time_ns"] <= frame["frame_time_ns"]


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_wait_during_which_nobody_works_is_unknown(profiler, language):
    result, _ = run_hitch(profiler, language, "unexplained")
    frame = profiler.unstarved(result).frames[HITCH_FRAME]
    assert (frame["cause"], frame["culprit"]) == ("unknown", None)


def test_a_stall_on_a_query_names_that_call(profiler):
    _, frame = run_hitch(profiler, "C", "query")
    assert (frame["culprit"]["call"], frame["culprit"]["function"]) == (
        "glGetQueryObjectuiv", "test_visibility")


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_frame_limiter_that_sleeps_is_idle(profiler, language):
    """One that spins is recognised by the frames' times, so it is in `scripts/bench causes`."""
    result = profiler.result("run", "--frames", "3-", PROGRAMS[language], "sleep", 10, 40)
    assert profiler.unstarved(result).summary["verdict"]["cause"] == "idle"


def test_without_stacks_a_wait_for_a_worker_is_not_idle(profiler):
    result, frame = run_hitch(profiler, "C", "worker", "--no-stacks")
    assert frame["cause_ns"]["unknown"] > HITCH_MS * 0.8e6
    assert result.summary["costliest_functions"] == []
    assert "needs stack samples" in profiler.call(
        "report", "result.json", "-o", "out.folded", status=1).stderr


def test_every_output_has_the_function_that_is_always_slow(profiler):
    """Each of the 10 frames has at least 40 ms of CPU time in the worker's function."""
    result = profiler.result("run", "-o", "out.folded", "-o", "out.trace.json", "-o", "out.txt",
                             PROGRAMS["C"], "worker", 12, 40)
    assert profiler.unstarved(result).summary["verdict"]["cause"] == "program"
    costliest = result.summary["costliest_functions"][0]
    assert (costliest["function"], costliest["thread_name"]) == ("animate_crowd", "worker")
    assert costliest["time_ns"] == pytest.approx(float(result.process.stdout) * 1e6, rel=0.25)
    assert re.search(r"worker +animate_crowd +\(cpu_scenes\.c:\d+\)",
                     (profiler.folder / "out.txt").read_text())

    folded = collections.Counter()
    for line in (profiler.folder / "out.folded").read_text().splitlines():
        stack, microseconds = line.rsplit(" ", 1)
        folded[stack] += int(microseconds)
    assert sum(time for stack, time in folded.items()
               if re.match("worker;.*;do_jobs;animate_crowd", stack)
               ) == pytest.approx(costliest["inclusive_ns"] / 1000, rel=0.001)
    assert any(re.search(r";wait_for_jobs;.*;\[waiting\]$", stack) for stack in folded)

    events = json.loads((profiler.folder / "out.trace.json").read_text())["traceEvents"]
    tracks = {event["tid"]: event["args"]["name"] for event in events
              if event["name"] == "thread_name"}
    open_slices, crowd_us = [], 0
    for event in events:
        if event.get("cat") != "function" or not tracks[event["tid"]].startswith("worker"):
            continue
        if event["ph"] == "B":
            open_slices.append(event)
        elif (begun := open_slices.pop())["name"] == "animate_crowd":
            assert open_slices[-1]["name"] == "do_jobs"
            crowd_us += event["ts"] - begun["ts"]
    assert open_slices == [] and crowd_us >= 0.99 * costliest["time_ns"] / 1000
