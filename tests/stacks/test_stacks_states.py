# SPDX-License-Identifier: MIT
"""Each thread's states and stacks, against the times and ids that the program prints itself."""

import re
import subprocess

import pytest

from support import i386
from support.stack_samples import PROGRAMS, take, total_ms

ACTIVITIES = PROGRAMS / "activities"
WORK_MS = 120


def most_ms(samples, holds):
    """Leaves out the time without a core, which depends on the machine's load."""
    assert total_ms(samples, holds) > 0.6 * total_ms(samples, lambda s: s.state != "starved"), [
        (s.state, s.wait, round((s.end_ns - s.start_ns) / 1e6), s.names) for s in samples]
    return total_ms(samples, holds)


def check_states(run):
    for mark, calls in [("compute", ("main", "states", "compute")),
                        ("worker", ("work", "compute"))]:
        assert most_ms(run.during(mark), lambda s: s.state == "running" and s.calls(*calls)
                       and not s.is_cut_short) == pytest.approx(WORK_MS, rel=0.3)
    worker = run.during("worker")[0].thread
    assert worker["name"] == "worker"

    for mark, wait, other, function in [
        ("sleep", "sleep", None, "doze"), ("array", "sleep", None, "doze_below_an_array"),
        ("lock", "lock", worker, "wait_for_worker"), ("futex", "futex", None, "wait_for_worker"),
        ("join", "join", worker, "wait_for_worker"),
    ]:
        most_ms(run.during(mark), lambda s: s.calls("main", function) and not s.is_cut_short
                and (s.state, s.wait, s.waits_for) == ("waiting", wait, other))
    callers = {tuple(s.names[s.names.index("main"):s.names.index("doze_below_an_array")])
               for s in run.samples if s.calls("main", "doze_below_an_array")}
    assert callers == {("main", "states")}


def test_the_rules_on_made_up_readings(tmp_path):
    run = subprocess.run([PROGRAMS / "test_stack_rules"], env={"TMPDIR": tmp_path}, timeout=120,
                         stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert run.returncode == 0 and "[  PASSED  ]" in run.stdout, run.stdout


def test_running_and_waiting_threads(tmp_path, method):
    run = take(tmp_path, method, ACTIVITIES, "states")
    assert run.data["stacks"]["method"] == ("timers" if method == "timers" else "perf_events")
    check_states(run)
    assert run.notes == ""

    stacks = [(each["function"], each["caller"], each.get("cut_short"))
              for each in run.data["call_stacks"]]
    assert len(set(stacks)) == len(stacks)


@pytest.mark.parametrize("options", ["-O0", "-O2 -fno-omit-frame-pointer -no-pie",
                                     "-O2 -g -fno-asynchronous-unwind-tables"])
def test_other_ways_to_compile(tmp_path, build, options):
    check_states(take(tmp_path, "timers", build("activities.c", *options.split()), "states"))


@i386.only_on_x86_64
@pytest.mark.parametrize("options", ["-O0", "-O2"])
def test_a_32_bit_program(tmp_path, build, method, options):
    check_states(take(tmp_path, method, build("activities.c", "-m32", options), "states"))


def test_a_container_with_its_own_process_ids_and_files(tmp_path, method):
    container = ["bwrap", "--unshare-user", "--unshare-pid", "--dev-bind", "/", "/", "--proc",
                 "/proc", "--tmpfs", "/mnt", "--ro-bind", ACTIVITIES, "/mnt/game"]
    run = take(tmp_path, method, *container, "/mnt/game", "states")
    check_states(run)
    assert run.during("compute")[0].thread == {"thread": 2, "process": 2, "name": "game"}


def test_a_filter_that_kills_for_perf_events(tmp_path):
    run = take(tmp_path, "deadly", ACTIVITIES, "deep", 1, 1)
    assert run.data["stacks"]["method"] == "timers" and run.running_ms("main", "compute") > 60


def test_waits_for_files_and_time_in_the_kernel(tmp_path, method):
    run = take(tmp_path, method, ACTIVITIES, "files")
    for mark, state in [("poll", "waiting"), ("pipe", "waiting"), ("child", "waiting"),
                        ("file", "io"), ("stopped", "waiting")]:
        most_ms(run.during(mark), lambda s: (s.state, s.wait) == (state, mark) and s.calls("files"))
    most_ms(run.during("kernel"), lambda s: s.state == "running" and s.calls("read_zeros", "read"))


def test_major_page_faults(tmp_path):
    run = take(tmp_path, "timers", ACTIVITIES, "faults")
    faults = [s for s in run.samples if s.wait == "page_fault" and s.calls("main", "faults")]
    if int(re.search(r"major faults: (\d+)", run.process.stderr)[1]) < 100:
        pytest.skip("the temporary folder is in memory, so its pages are never read from a disk")
    assert faults and {s.state for s in faults} == {"io"}


def test_a_starved_thread_and_forked_processes(tmp_path, method):
    run = take(tmp_path, method, ACTIVITIES, "starved")
    kernel_ms = int(re.search(r"run queue: (\d+)", run.process.stderr)[1]) / 1e6
    assert kernel_ms > WORK_MS
    samples = run.during("starved")
    assert total_ms(samples, lambda s: s.state == "starved") == pytest.approx(kernel_ms, rel=0.25)
    most_ms(samples, lambda s: s.state == "running" and s.calls("compute"))

    child = run.during("forked")
    most_ms(child, lambda s: s.state == "running" and s.calls("main", "starved", "compute"))
    assert child[0].thread["process"] != samples[0].thread["process"]


def test_stubs_signal_handlers_and_c11_threads_after_a_shell(tmp_path, method):
    run = take(tmp_path, method, "sh", "-c", f"'{ACTIVITIES}' contexts; true")
    most_ms(run.during("stub"), lambda s: s.state == "running"
            and s.calls("main", "contexts", "call_stub", "count_in_stub"))
    most_ms(run.during("handler"), lambda s: s.state == "running"
            and s.calls("main", "contexts", "compute_in_handler", "compute"))
    most_ms(run.during("c11"), lambda s: s.state == "running"
            and s.calls("compute_in_c11_thread", "compute"))


def test_a_thread_that_outlives_the_first(tmp_path, method):
    run = take(tmp_path, method, ACTIVITIES, "first_thread_ends")
    most_ms(run.during("orphan"), lambda s: s.state == "running" and s.calls("outlive_main"))
    assert len(run.data["stacks"]["threads"]) == 2


def test_a_stack_larger_than_its_copy_says_so(tmp_path, method):
    run = take(tmp_path, method, ACTIVITIES, "deep", 20, 10_000)
    most_ms(run.during("running"), lambda s: s.state == "running" and s.is_cut_short
            and s.calls("descend", "descend", "compute") and not s.calls("main"))
    most_ms(run.during("waiting"), lambda s: s.state == "waiting" and not s.is_cut_short
            and s.calls("main") and s.names.count("descend") == 21)


def test_a_very_deep_recursion_is_cut_short(tmp_path):
    run = take(tmp_path, "timers", ACTIVITIES, "deep", 20_000, 1)
    for mark in ("running", "waiting"):
        most_ms(run.during(mark), lambda s: s.state == mark and s.is_cut_short
                and s.names.count("descend") > 400)


def test_a_static_program(tmp_path, build, method):
    run = take(tmp_path, method, build("activities.c", "-O2", "-static"), "deep", 1, 1)
    most_ms(run.during("waiting"), lambda s: s.state == "waiting" and s.calls("main", "doze"))
    if method == "timers":
        most_ms(run.during("running"), lambda s: s.state == "running" and not s.functions)
        assert "did not load crocus-perf's preloaded library" in run.notes
    else:
        most_ms(run.during("running"), lambda s: s.state == "running"
                and s.calls("main", "compute"))


def test_without_reading_memory_only_the_innermost_function_is_known(tmp_path):
    run = take(tmp_path, "blind", ACTIVITIES, "deep", 1, 1)
    most_ms(run.during("running"), lambda s: s.state == "running" and s.is_cut_short
            and s.names[0] == "compute")
    most_ms(run.during("waiting"), lambda s: s.wait == "sleep" and s.is_cut_short)
