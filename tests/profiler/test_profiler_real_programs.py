# SPDX-License-Identifier: MIT
"""Programs that others wrote, on llvmpipe: piglit's tests, GTK 4, an SDL2 game and Chromium."""

import collections
import os
import re
import subprocess
import tempfile

import pytest

from support import piglit_comparison, traces
from support.profiling import TIMEOUT_S, command, read_csv

# Tests of queries, display lists, debug output and contexts.
PIGLIT_TOPICS = (r"^glx@|egl|quer(y|ies)|dlist|display.?list|debug|context|beginend|conditional"
                 r"|robustness|get_program_binary")

# These have "query" in their names, and ask about formats and textures.
OTHER_TOPICS = r"internalformat|texture_query|texturequery|program_interface_query|query_lod"

# These take many seconds alone.
SLOW = (r"glx-visuals|multithread|swap-event|oml_sync|glx-multi-context|shader-sharing|leak"
        r"|timestamp")

# GL may flush at any time, and on llvmpipe the profiler does. This test then skips itself.
NOTICES_A_FLUSH = "glx@glx-context-flush-control"

PIGLIT_SHARES = 8
FRAMES = 12


@pytest.fixture(scope="module")
def piglit_cases():
    return [case for case in piglit_comparison.cases("quick_gl")
            if re.search(PIGLIT_TOPICS, case.name)
            and not re.search(f"{OTHER_TOPICS}|{SLOW}", case.name)]


@pytest.mark.parametrize("share", range(PIGLIT_SHARES))
def test_piglit_gives_the_same_results(piglit_cases, display, share):
    assert len(piglit_cases) >= 250
    results = {case: piglit_comparison.compare(case, command(), display, TIMEOUT_S)
               for case in piglit_cases[share::PIGLIT_SHARES]}
    differing = {case.name: pair for case, pair in results.items() if pair[0] != pair[1]}
    if NOTICES_A_FLUSH in differing:
        assert "skip" in differing.pop(NOTICES_A_FLUSH)[1]
    assert differing == {}
    assert sum("pass" in alone for alone, _ in results.values()) > len(results) / 3


def vertices_by_frame(trace):
    dump = subprocess.run(["apitrace", "dump", "--multiline=no", trace], capture_output=True,
                          text=True, errors="replace").stdout
    frames = re.split(r"^\d+ \w+SwapBuffers", dump, flags=re.MULTILINE)[:FRAMES]
    draw = r"^\d+ glDraw(?:Arrays|Elements)\w*\(.*?\bcount = (\d+)(?:.*instancecount = (\d+))?"
    return [sum(int(count) * int(instances or 1)
                for count, instances in re.findall(draw, frame, re.MULTILINE)) for frame in frames]


@pytest.mark.parametrize("program, contexts", [
    (["gtk4-demo", "--run=gears"], 2),
    (["/usr/games/neverball"], 1),
])
def test_vertices_are_those_of_an_apitrace_of_the_same_run(profiler, display, program, contexts):
    settings = profiler.folder / ".neverball/neverballrc"
    settings.parent.mkdir()
    settings.write_text("width 160\nheight 120\nreflection 0\nshadow 0\nbackground 0\n")

    # apitrace records GLX or EGL, not both, and GTK 4.18 would take EGL. A session bus that GTK
    # starts for itself can keep its pipe open under apitrace, and GTK then waits for ever.
    invocation = profiler.invocation(
        "run", "--frames", f"0-{FRAMES - 1}", "-o", "out.csv", "apitrace", "trace",
        "-o", "out.trace", *program, DISPLAY=display, HOME=profiler.folder, GSK_RENDERER="gl",
        SDL_AUDIODRIVER="dummy", GTK_A11Y="none", XDG_DATA_HOME=profiler.folder, GDK_DISABLE="egl",
        DBUS_SESSION_BUS_ADDRESS="disabled:")
    with subprocess.Popen(**invocation, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          start_new_session=True) as process:
        assert any("is over" in line for line in process.stderr)
        traces.stop_once_recorded(process, profiler.folder / "out.trace", FRAMES)

    rows = [row for row in read_csv(profiler.folder / "out.csv")
            if row["call"].startswith("glDraw")]
    measured = collections.Counter()
    for row in rows:
        measured[int(row["frame"])] += int(row["vertices"])
    assert [measured[frame] for frame in range(FRAMES)] == vertices_by_frame(
        profiler.folder / "out.trace")
    assert measured[FRAMES - 1] > 0 and len({row["context"] for row in rows}) >= contexts


def test_stop_ends_all_of_chromium(profiler, display):
    """The browser replaces a GPU process that ends, and that would draw more frames."""
    page = profiler.folder / "page.html"
    page.write_text("<script>setInterval(() => document.body.append('x'), 10)</script><body>")
    flags = ["ignore-gpu-blocklist", "use-gl=angle", "use-angle=gl", "window-size=300,200",
             "no-first-run", "disable-background-networking", "disable-component-update",
             "host-resolver-rules=MAP * ~NOTFOUND", f"user-data-dir={profiler.folder}/browser",
             *(["no-sandbox"] if os.geteuid() == 0 else [])]

    # Chromium's socket needs a short path.
    with tempfile.TemporaryDirectory() as temporary:
        result = profiler.result("run", "--frames", "0-4", "--stop", "chromium",
                                 *(f"--{flag}" for flag in flags), page, DISPLAY=display,
                                 HOME=profiler.folder, TMPDIR=temporary)
    assert [frame["frame"] for frame in result.frames] == list(range(5))
    assert result.data["complete"] and "GPU process exited" not in result.process.stderr
    assert subprocess.run(["pgrep", "-f", f"{profiler.folder}/browser"]).returncode == 1
