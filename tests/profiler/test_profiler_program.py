# SPDX-License-Identifier: MIT
"""The profiled program behaves, and ends, as it does alone."""

import collections
import os
import signal
import subprocess

import pytest

from support import places
from support.profiling import LLVMPIPE, SUBJECT, TIMEOUT_S, environment, read_csv

on_both = pytest.mark.parametrize("device", [LLVMPIPE, "hsw"])


def output_alone(device, scenario):
    variables = environment() if device == LLVMPIPE else places.simulated(device)
    return subprocess.run([SUBJECT, scenario], env=variables, capture_output=True, text=True,
                          check=True).stdout


@on_both
@pytest.mark.parametrize("per", ["frame", "pass", "draw"])
@pytest.mark.parametrize("scenario", ["own_queries", "debug_output"])
def test_it_sees_the_same_gl(profiler, device, per, scenario):
    alone = output_alone(device, scenario)
    assert "error 0x50" in alone
    assert profiler.run(f"--per {per}", scenario, device=device).process.stdout == alone


def test_a_statistic_that_the_program_takes_is_flagged(profiler):
    result = profiler.run("--per draw", "own_queries")
    assert "vertices 9, timed 1, primitives 3, error 0\n" in result.process.stdout
    assert result.columns("vertices", "primitives", "status")[2:] == [
        (None, 3, "program query"), (12, 4, "exact"), (15, 5, "exact")]


def test_our_counters_need_none_of_its_queries(profiler):
    result = profiler.run("--per frame", "own_queries", device="hsw")
    assert result.columns("vertices", "status") == [(n, "exact") for n in (3, 15, 12, 15)]


@pytest.mark.parametrize("per", ["frame", "draw"])
def test_it_never_waits_for_a_result(profiler, per):
    result = profiler.run(f"--per {per} -c vertices,gpu_time", "slow_gpu", device="hsw")
    assert result.column("vertices") == [3] * 30
    assert result.column("gpu_time")[0] == pytest.approx(3600e9, rel=0.001)


@on_both
def test_threads(profiler, device):
    result = profiler.run("--per frame", "threads", device=device)
    counts = collections.Counter(result.columns("context", "vertices", "status"))
    assert sorted((*key[1:], count) for key, count in counts.items()) == [
        (vertices, "exact", 20) for vertices in (3, 6, 9)]
    assert result.column("frame") == sorted(result.column("frame"))


@on_both
def test_two_windows_in_turn(profiler, device):
    result = profiler.run("--per frame", "alternating", device=device)
    assert result.columns("frame", "context", "vertices") == [
        (frame, frame % 2, 3 + 3 * (frame % 2)) for frame in range(6)]


@on_both
@pytest.mark.parametrize("end", ["destroy", "terminate", "exit"])
def test_contexts_that_are_not_current_give_their_last_rows(profiler, device, end):
    result = profiler.run("--per frame", "leftovers", end, device=device)
    assert result.columns("context", "vertices") == [(0, 3), (1, 6), (2, 9)]


@on_both
def test_a_crash_keeps_the_rows_so_far(profiler, device):
    result = profiler.run("", "crash", device=device, status=-signal.SIGSEGV)
    assert result.columns("frame", "vertices") == [(frame, 6) for frame in range(10)]
    assert result.data["summary"]["unread_rows"] == 1
    assert "not yet read" in result.process.stderr


def test_a_forked_child_adds_no_rows(profiler):
    assert profiler.run("--per frame", "forking").columns("frame", "vertices") == [(0, 3), (1, 3)]


@pytest.mark.parametrize("number, status", [
    (signal.SIGTERM, -signal.SIGTERM), (signal.SIGINT, -signal.SIGINT), (signal.SIGUSR1, 42),
])
def test_signals_reach_it(profiler, number, status):
    invocation = profiler.invocation("run", "-o", "out.csv", SUBJECT, "waiting")
    with subprocess.Popen(**invocation, stdout=subprocess.PIPE,
                          preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(number)
        assert process.wait(TIMEOUT_S) == status
    assert [row["vertices"] for row in read_csv(profiler.folder / "out.csv")] == ["3"] * 5


def test_its_streams_arguments_and_status_pass_through(profiler):
    script = 'read line; echo "$line $1"; exit 7'
    process = subprocess.run(**profiler.invocation("run", "sh", "-c", script, "sh", "--per"),
                             input="hello\n", capture_output=True)
    assert (process.returncode, process.stdout) == (7, "hello --per\n")
    assert "no GL context" in process.stderr


def test_gl_that_a_plug_in_links_to(profiler):
    """Loaded with RTLD_LOCAL, its libraries are outside the search that finds the layer."""
    script = ("import ctypes as c, sys; words = [b'', b'frames', b'2', b'1', b'6'];"
              "c.CDLL(sys.argv[1]).main(5, (c.c_char_p * 6)(*words))")
    result = profiler.result("run", "/usr/bin/python3", "-c", script,
                             SUBJECT.with_name("libsubject.so"))
    assert result.column("vertices") == [6, 6]


def test_a_program_without_gl_finds_none(profiler):
    script = "import ctypes; print(hasattr(ctypes.CDLL(None), 'eglGetProcAddress'))"
    assert profiler.call("run", "/usr/bin/python3", "-c", script, status=1).stdout == "False\n"


@pytest.mark.parametrize("program, status", [("./absent", 127), (os.devnull, 126)])
def test_a_program_that_cannot_start_leaves_older_results(profiler, program, status):
    (profiler.folder / "out.csv").write_text("older")
    assert f"cannot run {program}" in profiler.call("run", "-o", "out.csv", program,
                                                    status=status).stderr
    assert (profiler.folder / "out.csv").read_text() == "older"
