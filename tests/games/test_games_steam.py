# SPDX-License-Identifier: MIT
"""`crocus-perf run -o FILE -- %command%`, started as Steam starts a game."""

import json
import shlex
import subprocess

import pytest

from support import i386, places, profiling, stack_samples
from support.containers import STEAM as CONTAINER
from support.profiling import SUBJECT, TIMEOUT_S

pytestmark = i386.only_on_x86_64

# Steam's own wrapper, reaper, is a 32-bit program that waits for the game.
REAPER = """
#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char **argv)
{
   int status;
   if (!fork())
      _exit(execvp(argv[1], argv + 1));
   wait(&status);
   return WEXITSTATUS(status);
}
"""


def launch(profiler, *game, installed=False, redirection="", **variables):
    """Returns the profile and the error output. Steam has no terminal, and runs the line with sh.

    With `installed`, crocus-perf is in /usr/local, and TMPDIR is a folder outside /tmp.
    """
    (profiler.folder / "reaper.c").write_text(REAPER)
    reaper = i386.build(profiler.folder / "reaper", profiler.folder / "reaper.c")
    command = "/usr/local/bin/crocus-perf" if installed else profiling.command()
    line = shlex.join(map(str, [command, "run", "-o", "game.json", "--", reaper, *game]))
    host = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", profiling.command().parents[1],
            "/usr/local", "--tmpfs", "/opt", "--setenv", "TMPDIR", "/opt"] if installed else []

    invocation = profiler.invocation(**{
        "PRESSURE_VESSEL_FILESYSTEMS_RO": f"{SUBJECT.parent}:{i386.ROOT}", **variables})
    invocation["args"] = [*host, "sh", "-c", f"{line} {redirection}"]
    process = subprocess.run(**invocation, stdin=subprocess.DEVNULL, capture_output=True,
                             start_new_session=True, timeout=TIMEOUT_S)
    return json.loads((profiler.folder / "game.json").read_text()), process.stderr


def vertices(profile):
    return [row["values"]["vertices"] for row in profile["rows"]]


@pytest.mark.parametrize("installed", [False, True])
def test_a_game_in_steams_container(profiler, installed):
    profile, errors = launch(profiler, *CONTAINER, SUBJECT, "frames", 2, 2, 30, installed=installed)
    assert vertices(profile) == [30, 33] * 2 and profile["complete"], errors
    assert all(line.startswith("crocus-perf: ") for line in errors.splitlines())


def test_a_32_bit_game_in_steams_container(profiler):
    sources = places.ROOT / "tests/profiler"
    game = i386.build(profiler.folder / "game", sources / "small_draws.c",
                      sources / "subject_window.c", "-l:libEGL.so.1", "-l:libGL.so.1")
    profile, errors = launch(profiler, *CONTAINER, *i386.command(game, 1, 1), installed=True)
    assert vertices(profile).count(3) == 11 and profile["complete"], errors
    assert all(line.startswith("crocus-perf: ") for line in errors.splitlines())


def test_steams_overlay_stays_preloaded(profiler):
    script = f'echo "$LD_PRELOAD" > preloaded; exec "{SUBJECT}" frames 1 1 3'
    profile, _ = launch(profiler, "sh", "-c", script, LD_PRELOAD=":libm.so.6")
    assert vertices(profile) == [3]
    assert (profiler.folder / "preloaded").read_text().endswith(":libm.so.6\n")


def test_it_needs_no_standard_streams(profiler):
    profile, _ = launch(profiler, SUBJECT, "frames", 2, 1, 3, redirection="<&- >&- 2>&-")
    assert vertices(profile) == [3, 3] and profile["complete"]


@pytest.mark.parametrize("container", [[], CONTAINER], ids=["host", "container"])
def test_a_script_that_overwrites_ld_preload_is_named_in_the_file(profiler, container):
    script = profiler.folder / "start.sh"
    script.write_text(f'#!/bin/sh\nexport LD_PRELOAD=libm.so.6\nexec "{SUBJECT}" frames 2 1 3\n')
    script.chmod(0o755)
    profile, errors = launch(profiler, *container, script)
    assert f"{script} overwrote LD_PRELOAD" in profile["problems"][-1] in errors

    # The message's own advice must work.
    assert 'LD_PRELOAD="$LD_PRELOAD:library.so"' in errors
    script.write_text(script.read_text().replace("=libm.so.6", '="$LD_PRELOAD:libm.so.6"'))
    profile, _ = launch(profiler, *container, script)
    assert vertices(profile) == [3, 3] and profile["complete"]


@pytest.mark.parametrize("method", ["timers", "user"])
def test_a_32_bit_games_functions_are_named_in_the_container(tmp_path, method):
    game = i386.build(tmp_path / "game", "-O2", "-g", places.ROOT / "tests/stacks/drawing.c",
                      places.ROOT / "tests/profiler/subject_window.c", "-l:libEGL.so.1",
                      "-l:libGL.so.1")
    run = stack_samples.take(tmp_path, method, *CONTAINER, *i386.command(game),
                             PRESSURE_VESSEL_FILESYSTEMS_RO=i386.ROOT)
    assert run.running_ms("main", "load_late") > 60
    assert run.during("late")[0].thread["thread"] == run.data["frames"][4]["thread"]


def test_a_variable_in_front_of_the_game_gets_advice(profiler):
    assert "write 'env'" in profiler.call("run", "--", "DXVK_HUD=1", "true", status=127).stderr
