# SPDX-License-Identifier: MIT
"""`crocus-perf run -- flatpak run APP`, with the real Flatpak and an application built here."""

import os
import shlex

import pytest

from support import i386, places, stack_samples
from support.containers import APP, FLATPAK_RUN as RUN


@pytest.mark.parametrize("wrapper", [[], ["env", "A=B"]])
def test_an_application_is_profiled(profiler, installation, wrapper):
    result = profiler.result("run", "--", *wrapper, *RUN, APP, "frames", 2, 2, 30, **installation)
    assert result.column("vertices") == [30, 33] * 2 and result.data["complete"]
    assert "ld.so" not in result.process.stderr
    assert result.data["command"] == [*wrapper, *RUN, APP, "frames", "2", "2", "30"]


@pytest.mark.parametrize("option", ["--", "--sandbox"])
def test_the_users_options_do_not_undo_ours(profiler, installation, option):
    result = profiler.result("run", "--", *RUN, option, APP, "frames", 1, 1, 3, **installation)
    assert result.column("vertices") == [3]


@i386.only_on_x86_64
def test_a_32_bit_application(profiler, installation):
    sources = places.ROOT / "tests/profiler"
    game = i386.build(profiler.folder / "game", sources / "small_draws.c",
                      sources / "subject_window.c", "-l:libEGL.so.1", "-l:libGL.so.1")
    env, *words = i386.command(game, 1, 1)
    result = profiler.result("run", "--", *RUN, "--allow=multiarch", f"--filesystem={game}:ro",
                             f"--filesystem={i386.ROOT}:ro", f"--command={env}", APP, *words,
                             **installation)
    assert result.column("vertices").count(3) == 11 and "ld.so" not in result.process.stderr


@pytest.mark.parametrize("options, preloaded", [
    ([], "libm.so.6"), (["--env=LD_PRELOAD=libdl.so.2"], "libdl.so.2")])
def test_it_keeps_its_own_variables(profiler, installation, options, preloaded):
    output = profiler.call("run", "--", *RUN, *options, "--command=env", APP, status=1,
                           **installation).stdout
    variables = dict(line.split("=", 1) for line in output.splitlines() if "=" in line)
    assert variables["LD_PRELOAD"].split(":")[1:] == [preloaded]
    assert variables["XDG_DATA_DIRS"].endswith("/app/share:/usr/share:/usr/share/runtime/share")


def test_the_sandbox_sees_no_other_temporary_files(profiler, installation):
    (profiler.temporary / "private").touch()
    output = profiler.call("run", "--", *RUN, "--command=ls", APP, profiler.temporary, status=1,
                           **installation).stdout
    assert [name[:-6] for name in sorted(output.split(), key=len)] == [
        "crocus-perf-", "crocus-perf-layers-"]


def test_stop_ends_it(profiler, installation):
    result = profiler.result("run", "--frames", "0-2", "--stop", "--", *RUN, APP, "endless",
                             **installation)
    assert result.column("frame") == [0, 1, 2] and result.data["complete"]


def test_a_script_that_calls_flatpak_is_the_named_cause(profiler, installation):
    script = shlex.join([*RUN, APP, "frames", "2", "1", "3"])
    errors = profiler.call("run", "sh", "-c", script, status=1, **installation).stderr
    assert "ran in a Flatpak sandbox" in errors and "'flatpak run APP'" in errors


def test_an_application_that_draws_nothing_is_not_blamed_on_flatpak(profiler, installation):
    errors = profiler.call("run", "--", *RUN, "--command=true", APP, status=1,
                           **installation).stderr
    assert "no GL context" in errors and "Flatpak" not in errors and "LD_PRELOAD" not in errors


@pytest.mark.parametrize("method", ["timers", "user"])
def test_its_functions_are_named(tmp_path, installation, method):
    """The program's file exists only inside the sandbox, and its process has the ID 2 there."""
    # These methods drop root's capabilities, and Flatpak then works only for another user.
    as_user = ["unshare", "--user", "--map-user=1000", "--map-group=1000"] * (os.getuid() == 0)
    run = stack_samples.take(tmp_path, method, *as_user, *RUN, "--command=drawing", APP,
                             **installation)
    assert run.running_ms("main", "load_late") > 60
    assert run.during("late")[0].thread["thread"] == run.data["frames"][4]["thread"]
