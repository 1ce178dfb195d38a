# SPDX-License-Identifier: MIT
"""`crocus-perf compare`: how it runs the two sides, and when it stops."""

import json
import os
import pty
import re
import signal
import subprocess
import time

import pytest

from support.profiling import RECIPE, TIMEOUT_S, record_trace


def compare(profiler, *words, status=0, device="hsw", per="draw"):
    """The simulated device starts much sooner than llvmpipe. With --per, the number of runs does
    not depend on the profiler's overhead.
    """
    process = profiler.call("compare", "--json", *(["--per", per] if per else []), *words,
                            status=status, device=device)
    return json.loads(process.stdout), process.stderr


def logged(letter, recipe):
    return f"printf {letter} >> order; echo noise; exec '{RECIPE}' {recipe}"


def order(profiler):
    return (profiler.folder / "order").read_text()


def test_it_warms_up_and_then_alternates_in_a_balanced_order(profiler):
    found, errors = compare(profiler, logged("A", "3 fill"), logged("B", "3 fill"))
    assert order(profiler) == "AB" + "ABBA" * 5
    assert found["answer"] is None and found["before"]["runs"] == found["after"]["runs"] == 10
    low, high = found["metrics"][0]["interval_percent"]
    assert found["metrics"][0]["name"] == "frame_time" and low < high
    assert re.search(r"^pair 10 \[#+\] \d+ s  frame_time .*% to .*%$", errors, re.M)


@pytest.mark.parametrize("triangles, status", [(11, 0), (12, 1)])
def test_counts_need_two_pairs(profiler, triangles, status):
    found, _ = compare(profiler, "--fail-above", 10, "-c", "vertices,twice=2*primitives",
                       logged("A", "3 fill=10"), logged("B", f"3 fill={triangles}"), status=status)
    assert order(profiler) == "AB" + "ABBA"
    assert [(each["name"], each["before"], each["after"]) for each in found["metrics"]] == [
        ("vertices", 30, 3 * triangles), ("twice", 20, 2 * triangles)]


@pytest.mark.parametrize("sleeps, status", [((1, 100), 1), ((100, 1), 0)])
def test_a_time_is_settled_by_its_interval(profiler, sleeps, status):
    commands = [f"'{RECIPE}' 4 fill sleep={duration}" for duration in sleeps]
    found, _ = compare(profiler, "--fail-above", 10, "-c", "frame_time", *commands, status=status)
    low, high = found["metrics"][0]["interval_percent"]
    assert low > 10 if status else high < 10
    assert found["before"]["runs"] >= 6
    assert "idle" in [each["name"] for each in found["causes"]]


def test_the_profilers_overhead_does_not_hide_a_slowdown(profiler):
    """Measuring 500 draws takes many times longer than making them, whatever the machine."""
    before, after = "4 calls=500", "4 calls=500 fill"
    found, errors = compare(profiler, "--max-time", "1ms", logged("A", before), logged("B", after),
                            per=None)
    assert "the runs that are judged measure whole frames" in errors
    assert order(profiler) == "AB" + "ABBA" + "AB" and found["before"]["runs"] == 1
    assert "fill" in [each["label"] for each in found["programs"]]
    [vertices] = (each for each in found["metrics"] if each["name"] == "vertices")
    assert (vertices["before"], vertices["after"]) == (1500, 1503)


def test_when_the_time_is_used_up_it_cannot_tell(profiler):
    found, _ = compare(profiler, "--fail-above", 10, "--max-time", "1ms", "--frames", "1-2",
                       "--stop", logged("A", "99999 fill"), logged("B", "99999 fill"), status=2)
    assert order(profiler) == "ABAB" and found["before"]["frames"] == 2
    assert "--max-time" in found["reasons"][-1]


def test_a_program_that_never_ends_is_stopped(profiler):
    found, _ = compare(profiler, "--max-time", 1, f"'{RECIPE}' 99999 fill sleep=1000", "true",
                       status=2)
    assert "the baseline was stopped" in found["reasons"][0]


@pytest.mark.parametrize("after, status, reason", [
    (f"'{RECIPE}' 3 fill finish; echo 'out of cheese' >&2; exit 3", 2, "ended with status 3"),
    (f"'{RECIPE}' 3 fill=2 finish; echo 'out of cheese' >&2; exit 3", 1, "ended with status 3"),
])
def test_a_failing_program_is_no_pass(profiler, after, status, reason):
    found, errors = compare(profiler, "--fail-above", 10, "-c", "vertices", "-o", "report.md",
                            f"'{RECIPE}' 3 fill finish", after, status=status)
    assert f"the candidate is incomplete: the program {reason}" in found["reasons"]
    assert "out of cheese" in errors
    assert reason in (profiler.folder / "report.md").read_text()


def test_a_failure_is_an_error_also_without_a_limit(profiler):
    compare(profiler, f"'{RECIPE}' 2 fill", f"'{RECIPE}' 2 fill; false", status=2)


def test_a_program_that_ends_early_is_no_pass(profiler):
    found, _ = compare(profiler, "--fail-above", 10, "-c", "vertices", f"'{RECIPE}' 200 fill",
                       f"'{RECIPE}' 4 fill", status=2)
    assert "different work" in found["reasons"][0]


def test_two_traces_are_replayed(profiler):
    for name, vertices in [("old", 30), ("new", 60)]:
        record_trace(profiler.folder / f"{name}.trace", "frames", 3, 1, vertices)
    found, _ = compare(profiler, "--fail-above", 10, "-c", "vertices", "old.trace", "new.trace",
                       status=1)
    assert (found["metrics"][0]["before"], found["metrics"][0]["after"]) == (30, 60)


def test_an_interruption_reports_the_pairs_so_far(profiler):
    stall = "test $(wc -c < order) -lt 6 || { touch stalled; exec sleep 600; }; "
    words = ["compare", "--fail-above", 10, "--per", "draw", "-o", "report.md",
             stall + logged("A", "3 fill"), logged("B", "3 fill")]
    (profiler.folder / "order").touch()
    with subprocess.Popen(**profiler.invocation(*words, device="hsw"), stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, start_new_session=True) as process:
        while not (profiler.folder / "stalled").exists() and process.poll() is None:
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)
        output, errors = process.communicate(timeout=TIMEOUT_S)
    assert process.returncode == -signal.SIGINT, errors
    assert "2 runs" in output and "interrupted" in errors
    assert (profiler.folder / "report.md").read_text().startswith("## CANNOT TELL")


def test_a_terminal_gets_one_line_that_is_redrawn(profiler):
    ours, theirs = pty.openpty()
    command = f"'{RECIPE}' 3 fill"
    subprocess.run(**profiler.invocation("compare", command, command, device="hsw"), stderr=theirs,
                   stdout=subprocess.DEVNULL, check=True, timeout=TIMEOUT_S)
    os.close(theirs)
    shown = b""
    while b"pair 10" not in shown:
        shown += os.read(ours, 65536)
    os.close(ours)
    assert re.search(rb"pair 4 \[#+ +\] [^\n]*% to [^\n]*\r\x1b\[Kpair 5 ", shown)


def test_a_secret_stays_out_of_the_report(profiler):
    command = f"API_TOKEN=hunter2 '{RECIPE}' 2 fill"
    process = profiler.call("compare", "-c", "vertices", "-o", "report.html", command, command,
                            device="hsw")
    page = (profiler.folder / "report.html").read_text()
    assert "API_TOKEN=***" in page and "hunter2" not in page + process.stdout + process.stderr


@pytest.mark.parametrize("words, message", [
    (["true"], "two shell commands"),
    (["true", "true", "true"], "two shell commands"),
    (["true", "new.trace"], "two traces or two commands"),
    (["saved.json", "saved.json"], "crocus-perf diff"),
    (["old.trace", "new.trace"], "cannot read old.trace"),
    (["--wait", "true", "true"], "unattended"),
    (["--stop", "true", "true"], "--stop needs"),
    (["--max-time", "soon", "true", "true"], "--max-time takes"),
    (["-c", "vertexes", "true", "true"], "no counter or metric is called 'vertexes'"),
    (["-o", "report.csv", "true", "true"], "extensions .md"),
    (["-o", "absent/report.md", "true", "true"], "cannot write"),
    ([f"'{RECIPE}' 2 fill", "./absent"], "cannot find or execute the command of the candidate"),
    (["true", "true"], "nothing was measured"),
])
def test_a_mistake_is_neither_a_pass_nor_a_regression(profiler, words, message):
    (profiler.folder / "saved.json").write_text("{}")
    assert message in profiler.call("compare", "--fail-above", 10, *words, status=2,
                                    device="hsw").stderr
