# SPDX-License-Identifier: MIT
"""`exec` puts unmodified clients on our driver, with no variable from the user."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from support import places, traces
from support.command import TIMEOUT_S
from support.profiling import command

PIGLIT = next(path for folder in ("lib/*", "lib*")
              for path in Path("/usr").glob(f"{folder}/piglit/bin"))
FRAMES = 40

on_both = pytest.mark.parametrize("device", ["hsw", "tgl"])
from_both = pytest.mark.parametrize("place", ["installed", "build folder"])


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return traces.record(tmp_path_factory.mktemp("trace"), str(FRAMES))


def execute(device, *words, place="installed", status=0, **variables):
    program = command() if place == "installed" else places.BUILD / "src/tools/crocus-perf"
    process = subprocess.run(
        [program, *(["--simulate", device] if device else []), "exec", "--", *words],
        env={"PATH": f"{os.environ['PATH']}:{PIGLIT}", **variables}, capture_output=True,
        text=True, timeout=TIMEOUT_S)
    assert process.returncode == status, process.stdout + process.stderr
    return process


@on_both
@from_both
def test_piglit_passes(device, place):
    process = execute(device, "amd_performance_monitor_measure", "-auto", "-fbo", place=place)
    assert process.stdout.splitlines()[-1] == 'PIGLIT: {"result": "pass" }'


@on_both
@from_both
def test_apitrace_counts_the_traces_vertices(trace, device, place):
    process = execute(device, "eglretrace", "--headless", "--pframes=GL_AMD_performance_monitor: "
                      "N vertices submitted, Result Status", trace, place=place)
    frames = [line.split()[1:] for line in process.stdout.splitlines() if line.startswith("frame")]
    assert frames[:FRAMES] == [[str(sum(draws)), "0"] for draws in traces.vertices_by_frame(trace)]


@on_both
def test_the_hud_graphs_our_counters(trace, tmp_path, device):
    execute(device, "eglretrace", trace, GALLIUM_HUD="vertices,EuActive", GALLIUM_HUD_PERIOD="0",
            GALLIUM_HUD_DUMP_DIR=tmp_path)
    vertices, active = (list(map(float, (tmp_path / name).read_text().split()))
                        for name in ("vertices", "EuActive"))
    one_frame = sum(traces.vertices_by_frame(trace)[0])
    assert vertices and all(count > 0 and count % one_frame == 0 for count in vertices)
    assert active and all(0 < percent <= 100 for percent in active)


@pytest.mark.parametrize("device", [None, "hsw"])
def test_it_becomes_the_program_and_loads_no_profiler(device):
    """The program also inherits no blocked signal and no descriptor."""
    script = "echo $PPID; grep SigBlk /proc/self/status; ls /proc/$$/fd; env; cat /proc/$$/maps"
    lines = execute(device, "sh", "-c", script).stdout.splitlines()
    alone = subprocess.run(["sh", "-c", script], capture_output=True, text=True).stdout.splitlines()
    assert lines[0] == str(os.getpid()) and lines[1:5] == alone[1:5] and "=" in lines[5]
    assert [line for line in lines if "perf-layer" in line or "SPOOL" in line] == []


def test_the_users_own_variables_stay():
    variables = execute("hsw", "env", WAFFLE_PLATFORM="gbm", LD_LIBRARY_PATH="/mine").stdout
    assert "WAFFLE_PLATFORM=gbm\n" in variables and ":/mine\n" in variables
    assert "_PLATFORM" not in execute(None, "env", DISPLAY=":77").stdout


@pytest.mark.parametrize("words, status, message", [
    (["sh", "-c", "exit 7"], 7, ""), (["sh", "-c", "kill -TERM $$"], -signal.SIGTERM, ""),
    (["no-such-program"], 127, "cannot run no-such-program: No such file"),
    (["/etc/passwd"], 126, "Permission denied"), ([], 2, "no program given")])
def test_the_exit_status_is_the_programs_or_a_shells(words, status, message):
    assert message in execute("hsw", *words, status=status).stderr


def test_it_names_a_missing_permission():
    assert "permission" not in execute("tgl", "true").stderr
    denied = execute("tgl", "true", CROCUS_SIM_OPTIONS="paranoid=1,add_set=all").stderr
    assert "B and C" in denied and "perf_stream_paranoid=0" in denied
