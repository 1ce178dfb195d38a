# SPDX-License-Identifier: MIT
"""Stack samples beside the frames, the options that limit them, and their way through files."""

import copy
import json
from subprocess import CompletedProcess

import pytest

from support.profiling import Profiler
from support.stack_samples import PROGRAMS, Sampled, take, total_ms

DRAWING = PROGRAMS / "drawing"
MEMBERS = ["start_monotonic_ns", "stacks", "call_stacks", "samples"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return take(tmp_path_factory.mktemp("saved"), "timers", DRAWING).data


@pytest.mark.parametrize("device", ["llvmpipe", "hsw"])
def test_samples_and_frames_share_a_clock(tmp_path, method, device):
    run = take(tmp_path, method, DRAWING, device=device)
    _, thread, start_ns, end_ns = run.process.stdout.split()
    draws_ns = [run.data["start_monotonic_ns"] + row["start_ns"] for row in run.data["rows"]]
    assert draws_ns[4] < int(start_ns) < int(end_ns) < draws_ns[5]
    assert run.data["rows"][4]["thread"] == int(thread)
    assert total_ms(run.during("late"), lambda s: s.state == "running"
                    and s.calls("main", "load_late")) == pytest.approx(120, rel=0.3)


def test_no_stacks(tmp_path):
    run = take(tmp_path, "timers", "sh", "-c", f"cat /proc/$$/maps /proc/$$/timers; '{DRAWING}'",
               flags="--no-stacks")
    assert "crocus-perf-stacks" not in run.process.stdout and "signal:" not in run.process.stdout
    assert (run.data["stacks"]["method"], run.samples) == ("none", [])
    assert "--no-stacks" in run.data["stacks"]["why_none"]
    assert len(run.data["frames"]) == 6 and run.data["start_monotonic_ns"] > 0


@pytest.mark.parametrize("frames, sampled, left_out", [("4-5", "load_late", "load_early"),
                                                       ("0-2", "load_early", "load_late")])
def test_only_the_captured_frames_are_sampled(tmp_path, frames, sampled, left_out):
    run = take(tmp_path, "timers", DRAWING, flags=f"--frames {frames}")
    assert run.running_ms(sampled) > 80 and run.running_ms(left_out) == 0


def test_a_saved_profile_is_read_back_unchanged(tmp_path, saved):
    (tmp_path / "saved.json").write_text(json.dumps(saved, sort_keys=True, indent=1))
    profiler = Profiler(tmp_path)
    again = profiler.report("", "saved.json").data
    assert [again[name] for name in MEMBERS] == [saved[name] for name in MEMBERS]

    part = Sampled(profiler.report("--frames 0-2", "saved.json").data, CompletedProcess([], 0))
    assert part.running_ms("load_early") > 80 and part.running_ms("load_late") < 20


def test_samples_are_kept_with_the_rows_when_the_output_fails(tmp_path):
    profiler = Profiler(tmp_path)
    (tmp_path / "gone").mkdir()
    process = profiler.call("run", "-o", "gone/result.json", "--", "sh", "-c",
                            f"rm -r gone; '{DRAWING}'", status=1)
    folder, = profiler.temporary.glob("crocus-perf-*")
    run = Sampled(profiler.report("", folder).data, process)
    assert total_ms(run.during("late"), lambda s: s.calls("load_late")) > 80


@pytest.mark.parametrize("path, value", [
    (("stacks", "method"), "guessing"), (("stacks", "functions", 0, "module"), 10_000),
    (("call_stacks", 0, "caller"), 0), (("call_stacks", 1, "function"), -1),
    (("samples", 0, "thread"), 10_000), (("samples", 0, "start_ns"), "early"),
    (("samples", 0, "list", 0, 0), -5), (("samples", 0, "list", 0, 1), 9),
    (("samples", 0, "list", 0, 2), 1e9), (("samples", 0, "list", 0), None),
])
def test_damaged_samples_are_refused(tmp_path, saved, path, value):
    damaged = parent = copy.deepcopy(saved)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    (tmp_path / "damaged.json").write_text(json.dumps(damaged))
    error = Profiler(tmp_path).call("report", "damaged.json", status=1).stderr
    assert "its stack samples are invalid" in error
