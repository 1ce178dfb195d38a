# SPDX-License-Identifier: MIT
"""Legal programs that are hard on a layer print, under the profiler, what they print alone."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from support import places
from support.profiling import LLVMPIPE, SUBJECT, TIMEOUT_S, Result, environment

on_both = pytest.mark.parametrize("device", [LLVMPIPE, "hsw"])
SOURCES = Path(__file__).parent
GLMARK2 = ["glmark2", "--size", "64x64", "-b", "build:nframes=5"]


def alone(*words, device=LLVMPIPE, **variables):
    base = environment() if device == LLVMPIPE else places.simulated(device)
    return subprocess.run(words, env={**base, **variables}, capture_output=True, text=True,
                          check=True, timeout=TIMEOUT_S).stdout


@on_both
@pytest.mark.parametrize("destroyed", ["context", "surface"])
def test_what_is_destroyed_while_current_stays_current(profiler, device, destroyed):
    result = profiler.run("", "destroy_order", destroyed, device=device)

    # The simulated device draws no pixels.
    blue = 255 if device == LLVMPIPE else 0
    assert result.process.stdout == f"still current 1, blue {blue}, error 0\n"
    assert result.columns("context", "vertices") == [(0, 6), (1, 0)]


@pytest.mark.parametrize("steps", ["c1 c0 d", "c0 c1 u", "u w0 w1 c0 c1", "w1 c0 u d", "u"])
def test_any_order_of_glx_teardown(profiler, display, steps):
    words = [SUBJECT.with_name("subject_glx_order"), *steps.split()]
    result = profiler.result("run", *words, DISPLAY=display)
    assert result.process.stdout == alone(*words, DISPLAY=display)
    assert result.columns("context", "call") == [(0, "glClear"), (1, "glClear")]
    assert [(state["target"]["width"], state["target"]["height"])
            for state in result.data["states"]][0] == (48, 24)


def test_under_the_display_lock_a_row_is_given_up(profiler, display):
    result = profiler.result("run", SUBJECT.with_name("subject_glx_order"), "l", "c0", "L",
                             DISPLAY=display)
    assert result.process.stdout == "l: current 1\nc0: current 1\nL: current 1\n"
    assert result.column("context") == [1] and result.data["lost_rows"] == 1


@pytest.mark.parametrize("device, per", [(LLVMPIPE, "draw"), (LLVMPIPE, "frame"), ("hsw", "pass")])
@pytest.mark.parametrize("case", ["bad-mode", "bad-state", "list-ends", "list-begins",
                                  "list-queries", "query-while-compiling", "swap-while-compiling"])
def test_primitives_and_queries_in_display_lists(profiler, device, per, case):
    result = profiler.run(f"--per {per}", "lists", case, device=device)
    assert result.process.stdout == alone(SUBJECT, "lists", case, device=device)

    frames = result.data["frames"]
    assert [frame["frame"] for frame in frames] == list(range(10))
    assert {frame["values"]["vertices"] for frame in frames[:2] + frames[3:]} == {3}
    assert frames[2]["status"] != "exact" or frames[2]["values"]["vertices"] >= 3
    assert result.data["lost_rows"] == 0


@pytest.mark.parametrize("api, device", [("gles", LLVMPIPE), ("gl", LLVMPIPE), ("gles", "hsw")])
def test_a_rejected_draw_has_no_vertices_and_keeps_its_error(profiler, api, device):
    result = profiler.run("", "rejected", api, device=device)
    assert result.process.stdout == "error 0x506\nerror 0x500\nerror 0\n"
    assert result.column("vertices") == [0, 6, 9]
    if (api, device) == ("gles", LLVMPIPE):
        assert result.column("status") == ["rejected", "exact", "exact"]


@pytest.mark.parametrize("options", ["", "--explain"])
def test_reading_a_targets_state_binds_and_creates_nothing(profiler, options):
    result = profiler.run(options, "attachments")
    assert result.process.stdout == "still bound 1, still deleted 1\n"
    target = result.data["states"][result.rows[0]["state"]]["target"]
    assert (target["width"], target["format"]) == (8, "GL_RGBA8")


def test_after_a_gpu_reset_rows_are_flagged_and_none_is_waited_for(profiler):
    result = profiler.run("-c vertices", "reset", device="hsw", CROCUS_SIM_OPTIONS="reset=5")
    rows = result.columns("context", "vertices", "status")
    assert rows[-3:] == [(0, None, "gpu reset"), (1, 3, "exact"), (1, 3, "exact")]
    assert result.data["lost_rows"] == 0


def test_results_that_never_come_are_given_up(profiler):
    result = profiler.call("run", SUBJECT, "never_ready", device="hsw", status=1)
    assert "every row was lost" in result.stderr


@pytest.mark.parametrize("asks", ["early", "late"])
def test_a_clock_jump_voids_times_and_the_program_hears_of_it(profiler, asks):
    result = profiler.run("", "disjoint", asks,
                          LD_PRELOAD=SUBJECT.with_name("libfake_disjoint.so"))
    assert result.process.stdout == "00010000"
    assert result.column("status") == ["exact"] * 3 + ["disjoint"] + ["exact"] * 4
    assert [time is None for time in result.column("gpu_time")] == [n == 3 for n in range(8)]
    assert result.column("vertices") == [3] * 8


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_a_program_with_a_sanitizer(profiler, compiler, sanitizer):
    subprocess.run([compiler, f"-fsanitize={sanitizer}", "-o", "program", SOURCES / "small_draws.c",
                    SOURCES / "subject_window.c", "-D_GNU_SOURCE", "-lEGL", "-lGL"],
                   cwd=profiler.folder, check=True)

    # Without address randomisation, which older sanitizers cannot cope with on newer kernels.
    result = profiler.result("run", "setarch", "-R", "./program", 2, 2,
                             ASAN_OPTIONS="detect_leaks=0")
    assert "us a frame" in result.process.stdout and "Sanitizer" not in result.process.stderr
    assert result.column("vertices") == [0, 3, 3] * 12


def test_weak_references_to_gl_stay_unbound(profiler):
    program = SUBJECT.with_name("subject_weak")
    assert profiler.call("run", program, status=1).stdout == alone(program) == "0 0\n"
    assert profiler.call("run", program, LD_PRELOAD="libGL.so.1", status=1).stdout == "1 1\n"


def test_a_limit_on_file_size_costs_rows_and_not_the_program(profiler):
    script = f"ulimit -f 200; '{SUBJECT}' frames 300 10 3 && echo done"
    process = subprocess.run(**profiler.invocation("run", "-o", "out.json", "sh", "-c", script),
                             capture_output=True, timeout=TIMEOUT_S)
    assert process.stdout == "done\n" and "File too large" in process.stderr

    result = Result(process, json.loads((profiler.folder / "out.json").read_text()))
    assert 0 < len(result.rows) == 3000 - result.data["lost_rows"] < 3000
    assert not result.data["complete"]


def traced_calls(trace):
    dump = subprocess.run(["apitrace", "dump", "--multiline=no", trace], capture_output=True,
                          text=True, check=True).stdout
    return [line.split("(")[0] for line in dump.splitlines()]


@pytest.mark.parametrize("order", ["apitrace first", "profiler first"])
def test_apitrace_records_the_same_calls(profiler, display, order):
    """glmark2 finds GL through dlopen(), which apitrace redirects."""
    reference, trace = profiler.folder / "alone.trace", profiler.folder / "both.trace"
    alone("apitrace", "trace", "-o", reference, *GLMARK2, DISPLAY=display)
    if order == "apitrace first":
        words = ["apitrace", "trace", "-o", trace, *GLMARK2]
    else:
        tracer = next(Path("/usr").glob("lib*/**/apitrace/wrappers/glxtrace.so"))
        words = ["sh", "-c", f'LD_PRELOAD="$LD_PRELOAD:{tracer}" TRACE_FILE="{trace}" exec "$@"',
                 "sh", *GLMARK2]

    result = profiler.result("run", *words, DISPLAY=display)
    assert traced_calls(trace) == traced_calls(reference)
    assert result.column("call").count("glDrawArrays") == 5


def test_mangohud_still_draws_and_is_not_measured(profiler, display):
    """Mesa's own trace shows the overlay's draws: they have indices, and glmark2's have none."""
    result = profiler.result("run", "env", "GALLIUM_TRACE=driver.xml", "mangohud", "--dlsym",
                             *GLMARK2, DISPLAY=display)
    sizes = re.findall(r"index_size'><uint>(\d)", (profiler.folder / "driver.xml").read_text())
    assert re.fullmatch("(02+){5}", "".join(sizes))
    assert [call for call in result.column("call") if call != "glClear"] == ["glDrawArrays"] * 5


@pytest.mark.parametrize("order", ["{renderdoc}:$LD_PRELOAD", "$LD_PRELOAD:{renderdoc}"])
def test_renderdoc_on_either_side(profiler, display, order):
    """Ahead of the profiler, its overlay is measured too: in this context, as glBegin()."""
    preload = order.format(renderdoc="librenderdoc.so")
    result = profiler.result("run", "sh", "-c", f'LD_PRELOAD="{preload}" exec "$@"', "sh", *GLMARK2,
                             DISPLAY=display, HOME=profiler.folder)
    assert "glmark2 Score" in result.process.stdout and "ld.so" not in result.process.stderr
    assert [frame for frame, call in result.columns("frame", "call")
            if call == "glDrawArrays"] == list(range(5))


def test_stop_ends_every_process(profiler):
    """As a browser does, the script replaces the process that draws whenever it ends."""
    script = (f"(setsid sleep 600 & echo $! > helper); "
              f"while :; do '{SUBJECT}' endless > /dev/null; echo replaced; done")
    result = profiler.result("run", "--frames", "0-2", "--stop", "sh", "-c", script)
    assert result.column("frame") == [0, 1, 2] and result.process.stdout == ""
    assert result.data["complete"]
    assert not Path("/proc", (profiler.folder / "helper").read_text().strip()).exists()


def build(folder, name, *flags):
    subprocess.run(["cc", "-xc", "-", "-o", name, *flags], input=b"int main(void) { return 0; }",
                   cwd=folder, check=True)


@pytest.mark.parametrize("command, cause", [
    (["env", "-u", "LD_PRELOAD", SUBJECT, "frames", 1, 1, 3], "cleared LD_PRELOAD"),
    (["sh", "-c", f"LD_PRELOAD= '{SUBJECT}' frames 1 1 3; true"], f"started {SUBJECT}"),
    (["sh", "-c", "mkfifo ready; (echo > ready; exec sleep 2) > /dev/null 2>&1 & read x < ready"],
     "running in the background"),
    (["./static"], "./static is a static program"),
    (["sh", "-c", "./static; true"], "./static is a static program"),
    (["/usr/bin/python3", "-c",
      "import ctypes; hasattr(ctypes.CDLL('libm.so.6'), 'vkGetInstanceProcAddr')"], "uses Vulkan"),
    (["--frames", "5-", SUBJECT, "frames", 2, 1, 3], "ended after 2 frames."),
    (["--frames", "5-", SUBJECT, "frames", 1, 1, 3], "ended after 1 frame."),
    (["--delay", "1h", SUBJECT, "frames", 2, 1, 3], "before the capture started"),
])
def test_when_nothing_was_measured_the_cause_is_named(profiler, command, cause):
    if "static" in cause:
        build(profiler.folder, "static", "-static")
    assert cause in profiler.call("run", *command, status=1).stderr


@pytest.mark.parametrize("kind, count", [("no-swap", 20_000), ("fresh-targets", 2_000)])
def test_the_layers_memory_is_flat(profiler, kind, count):
    """What the program gains with five times the rows, beyond what it gains alone.

    A row stays in memory until the driver has its result. llvmpipe's own threads deliver results
    whenever they get a core, so the peak would follow their longest delay. Without those threads,
    a result is ready as soon as its work is flushed.
    """
    def growth_kb(run):
        return int(run(5 * count)) - int(run(count))

    ours_kb = growth_kb(lambda n: profiler.call("run", "-c", "vertices", "-o", "out.csv", SUBJECT,
                                                "many", kind, n, LP_NUM_THREADS=0).stdout)
    alone_kb = growth_kb(lambda n: alone(SUBJECT, "many", kind, str(n), LP_NUM_THREADS="0"))
    # The mapped end of the layer's temporary file grows to 1 MB.
    assert ours_kb - alone_kb < 2000


@pytest.mark.parametrize("other, is_complete", [
    ("env -u LD_PRELOAD {draw}", False), ("env -i ./missing", True), ("env -i ./static", True),
    ("ldd /bin/sh", True)])
def test_a_process_without_the_layer_is_not_passed_over(profiler, other, is_complete):
    build(profiler.folder, "static", "-static")
    draw = f"'{SUBJECT}' frames 2 1 3"
    result = profiler.result("run", "sh", "-c", f"{draw}; {other.format(draw=draw)}; true")
    assert (len(result.rows), result.data["complete"]) == (2, is_complete)
    assert (f"started {SUBJECT}" in " ".join(result.data["problems"])) != is_complete
    assert ("the profile is incomplete" in result.process.stderr) != is_complete
