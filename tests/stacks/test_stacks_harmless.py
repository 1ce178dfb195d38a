# SPDX-License-Identifier: MIT
"""The program comes first: it sees nothing of the sampling, or else it is not sampled."""

import subprocess

import pytest

from support import i386
from support.profiling import Profiler
from support.stack_samples import PROGRAMS, WITH_METHOD, take

HAZARDS = PROGRAMS / "hazards"
SCENES = ["waits", "own_signals", "changed_ids", "many_threads", "children", "small_stacks",
          "large_signal_stack", "invisible", "interruptions", "masked_waits", "own_profiler"]


@pytest.mark.parametrize("scene", SCENES)
def test_the_program_notices_nothing(tmp_path, method, scene):
    assert take(tmp_path, method, HAZARDS, scene).running_ms("busy") > 25


@i386.only_on_x86_64
def test_a_32_bit_program_notices_nothing(tmp_path, build):
    program = build("hazards.c", "-m32", "-O2")
    script = " && ".join(f"'{program}' {scene}" for scene in SCENES)
    assert take(tmp_path, "timers", "sh", "-c", script).running_ms("busy") > 25 * len(SCENES)


@pytest.mark.parametrize("scene, reason", [
    ("small_signal_stack", "signal stack"), ("forgotten_signal_stack", "signal stack"),
    ("sandbox", "sandbox"), ("sandbox_by_syscall", "sandbox"),
    ("own_profiler_and_thread", "timer of its own"), ("default_actions", "signal 33")])
def test_timers_are_left_out_where_they_could_harm(tmp_path, method, scene, reason):
    run = take(tmp_path, method, HAZARDS, scene)
    if method == "timers":
        assert run.running_ms("busy") < 25 and reason in run.notes
    else:
        assert run.running_ms("busy") > 50 and run.notes == ""


def test_threads_that_end_within_a_millisecond_are_sampled(tmp_path):
    run = take(tmp_path, "timers", HAZARDS, "short_threads")
    assert any(sample.calls("small_job", "busy") for sample in run.samples)


def test_a_launchers_filter_is_not_tried_out(tmp_path):
    run = take(tmp_path, "timers", WITH_METHOD, "strict", HAZARDS, "threaded")
    assert "started under a seccomp filter" in run.notes


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_a_sanitizer_reports_nothing(tmp_path, build, compiler, sanitizer):
    program = build("hazards.c", "-O1", f"-fsanitize={sanitizer}", compiler=compiler)
    # Without address randomisation, which older sanitizers cannot cope with on newer kernels.
    run = take(tmp_path, "timers", "setarch", "-R", program, "threaded")
    assert "Sanitizer" not in run.process.stderr
    assert run.running_ms("main", "busy") > 25 and run.running_ms("busy_thread", "busy") > 25


@pytest.mark.parametrize("kills_the_command", [False, True])
def test_no_file_has_the_stacks_bytes(tmp_path, method, kills_the_command):
    """The program reverses its argument on its stack, so that only a stack has those bytes."""
    secret = "0f-9e-8d-7c-6b-5a"
    call = Profiler(tmp_path).invocation("run", "-o", "result.json", "--", PROGRAMS / "activities",
                                         "secret", secret, *["kill"] * kills_the_command)
    call["args"] = [WITH_METHOD, method, *call["args"]]
    subprocess.run(**call, capture_output=True, timeout=60)

    files = {path.name: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert "session" in files if kills_the_command else b'"compute"' in files["result.json"]
    assert [name for name in files if secret[::-1].encode() in files[name]] == []
