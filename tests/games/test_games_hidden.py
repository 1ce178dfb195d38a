# SPDX-License-Identifier: MIT
"""When a container or a launcher hides the layer or the spool, the message says which."""

import shlex

import pytest

from support import places
from support.profiling import SUBJECT

LAYERS = places.libdir() / "layer"
DRAW = [SUBJECT, "frames", 2, 1, 3]
BWRAP = ["bwrap", "--unshare-net", "--dev-bind", "/", "/"]
CAUSES = ["hid the profiler's layer", "hid the profiler's spool", "cleared LD_PRELOAD",
          "cleared CROCUS_PERF_SPOOL", "overwrote LD_PRELOAD"]


@pytest.mark.parametrize("options, causes", [
    ("--tmpfs {layers}", ["hid the profiler's layer"]),
    ("--tmpfs {temporary}", ["hid the profiler's spool"]),
    ("--ro-bind {temporary} {temporary}", ["hid the profiler's spool"]),
    ("--tmpfs {layers} --tmpfs {temporary}", CAUSES[:2]),
    ("--unsetenv LD_PRELOAD", ["cleared LD_PRELOAD"]),
    ("--unsetenv CROCUS_PERF_SPOOL", ["cleared CROCUS_PERF_SPOOL"]),
    ("--setenv LD_PRELOAD libm.so.6", ["overwrote LD_PRELOAD"]),
])
def test_the_cause_is_named_and_no_other(profiler, options, causes):
    words = [word.format(layers=LAYERS, temporary=profiler.temporary) for word in options.split()]
    errors = profiler.call("run", *BWRAP, *words, *DRAW, status=1).stderr
    assert [cause for cause in CAUSES if cause in errors] == causes and str(SUBJECT) in errors


def test_the_advice_works(profiler):
    hiding = [*BWRAP, "--unshare-pid", "--tmpfs", LAYERS, "--tmpfs", profiler.temporary]
    errors = profiler.call("run", *hiding, *DRAW, status=1).stderr
    assert f"Share {LAYERS} " in errors and f"write to {profiler.temporary} " in errors

    result = profiler.result("run", *hiding, "--ro-bind", LAYERS, LAYERS,
                             "--bind", profiler.temporary, profiler.temporary, *DRAW)
    assert result.column("vertices") == [3, 3] and result.data["complete"]


@pytest.mark.parametrize("helper", [
    "env -i /bin/true", "env -i /bin/sleep 0.2", "LD_PRELOAD=libGL.so.1 /bin/sleep 0.2",
    "bwrap --dev-bind / / --tmpfs $TMPDIR /bin/true"])
def test_a_helper_that_never_draws_leaves_the_profile_complete(profiler, helper):
    result = profiler.result("run", "sh", "-c", f"{helper} && {shlex.join(map(str, DRAW))}")
    assert (len(result.rows), result.data["complete"], result.data["problems"]) == (2, True, [])


def test_a_hidden_process_that_draws_makes_it_incomplete(profiler):
    """The shell that loses the layer starts the program later, so no layer sees that start."""
    hidden = f"env -u LD_PRELOAD sh -c \"'{SUBJECT}' endless | sed 200q\""
    result = profiler.result("run", "sh", "-c", f"{shlex.join(map(str, DRAW))}; {hidden}")
    assert len(result.rows) == 2 and not result.data["complete"]
    assert "cleared LD_PRELOAD" in result.data["problems"][0]
    assert str(SUBJECT) in result.data["problems"][0]


@pytest.mark.parametrize("program", [["true"], [SUBJECT, "frames", 3, 0, 3]])
def test_a_run_that_drew_nothing_has_no_verdict(profiler, program):
    result = profiler.result("run", "-o", "out.txt", *program, status=1)
    assert result.summary["verdict"] is None
    text = (profiler.folder / "out.txt").read_text()
    assert "nothing was measured" in text and "Cause:" not in text and "bottleneck" not in text


def test_a_failed_program_is_not_blamed_on_a_helpers_environment(profiler):
    errors = profiler.call("run", "sh", "-c", "env -i /bin/true; exit 3", status=3).stderr
    assert "the program failed" in errors and "LD_PRELOAD" not in errors
