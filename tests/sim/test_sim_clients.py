# SPDX-License-Identifier: MIT
"""Other people's programs, unchanged, with the simulator preloaded."""

import errno
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from sim.raw_i915 import library_path

HERE = Path(__file__).parent
RAW_CLIENT = """
import os, pathlib, raw_i915
gpu = raw_i915.Device(raw_i915.library_path(), pathlib.Path(os.environ["CROCUS_SIM_LOG"]))
"""


def environment(tmp_path, device="hsw", **more):
    """The system's Mesa is used, not ours."""
    (tmp_path / "tmp").mkdir(exist_ok=True)
    return {
        "PATH": os.environ["PATH"],
        "PYTHONPATH": str(HERE),
        "TMPDIR": str(tmp_path / "tmp"),
        "CROCUS_PERF_LIBDIR": str(library_path().parent),
        "LD_PRELOAD": str(library_path()),
        "CROCUS_SIM_DEVICE": device,
        "CROCUS_SIM_LOG": str(tmp_path / "log"),
        "MESA_LOADER_DRIVER_OVERRIDE": "crocus",
        "MESA_SHADER_CACHE_DISABLE": "true",
        "CROCUS_GEN8": "1",
        "PIGLIT_PLATFORM": "surfaceless_egl",
        **more,
    }


def run(command, env=None):
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def python(code):
    return [sys.executable, "-c", RAW_CLIENT + code]


def events(tmp_path, kind):
    lines = map(json.loads, (tmp_path / "log").read_text().splitlines())
    return [line for line in lines if line["event"] == kind]


def piglit(name):
    (program,) = Path("/usr/lib").glob(f"*/piglit/bin/{name}")
    return [program, "-auto", "-fbo"]


@pytest.mark.parametrize("device", ["snb", "ivb", "byt", "hsw-gt1", "hsw-gt3", "bdw", "chv"])
def test_stock_mesa_counts_vertices(tmp_path, device):
    result = run(piglit("arb_pipeline_statistics_query-vert"), environment(tmp_path, device))
    assert '"result": "pass"' in result.stdout, result
    assert events(tmp_path, "draw")


@pytest.mark.parametrize("device", ["i965", "g45", "ilk"])
def test_stock_mesa_draws_on_the_oldest(tmp_path, device):
    result = run(piglit("occlusion_query_lifetime"), environment(tmp_path, device))
    assert '"result"' in result.stdout, result
    assert events(tmp_path, "draw") and not events(tmp_path, "violation")


@pytest.mark.parametrize("device", ["hsw", "bdw", "chv"])
def test_stock_mesa_takes_reports(tmp_path, device):
    run(piglit("amd_performance_monitor_measure"), environment(tmp_path, device))
    reports = [rpc for rpc in events(tmp_path, "rpc") if rpc["written"]]
    assert reports and all(rpc["set"] != "unknown" for rpc in reports)


@pytest.mark.parametrize(
    "device, mhz", [("hsw", 1200), ("bdw", 1000), ("chv", 600), ("skl", 1150), ("tgl", 1300)]
)
def test_igt_records_the_clock(tmp_path, device, mhz):
    recording = tmp_path / "recording"
    recorder = ["i915-perf-recorder", "-m", "RenderBasic", "-o", recording]
    run(["timeout", "-s", "INT", "2", *recorder], environment(tmp_path, device))
    report = run(["i915-perf-reader", "-c", "AvgGpuCoreFrequency", recording]).stdout
    (rate_hz,) = re.findall(r"AvgGpuCoreFrequency: (\d+)", report)
    assert int(rate_hz) == pytest.approx(mhz * 10**6, rel=1e-7)


@pytest.mark.parametrize(
    "sanitizer, arguments, processes", [("address", ["fork"], 2), ("thread", [], 1)]
)
def test_libdrm_intel_under_sanitizers(tmp_path, sanitizer, arguments, processes):
    flags = run(["pkg-config", "--cflags", "--libs", "libdrm_intel"]).stdout.split()
    program = tmp_path / "client"
    subprocess.run(
        ["cc", f"-fsanitize={sanitizer}", HERE / "drm_client.c", "-o", program, *flags], check=True
    )
    # Older sanitizers cannot cope with the widest address randomisation.
    result = run(["setarch", "-R", program, *arguments], environment(tmp_path))
    assert result.returncode == 0 and "Sanitizer" not in result.stderr, result.stderr
    states = [event["state"] for event in events(tmp_path, "exit") if event["state"]["batches"]]
    assert [state["bos"] for state in states] == [0] * processes
    assert list((tmp_path / "tmp").iterdir()) == []


def test_processes_share_configs_and_the_stream(tmp_path):
    env = environment(tmp_path, CROCUS_SIM_ROOT=str(tmp_path / "root"))
    hold = python("gpu.open_stream(gpu.add_config()); print(flush=True); input()")
    attempt = python("print(min(gpu.open_stream(2), 0))")
    with subprocess.Popen(hold, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        assert run(attempt, env).stdout == "-16\n"
        holder.kill()
    assert run(attempt, env).stdout == "0\n"


def test_fatal_violation_and_the_folder_it_leaves(tmp_path):
    env = environment(tmp_path, CROCUS_SIM_OPTIONS="fatal=1")
    result = run(python("gpu.run(gpu.rpc(0))"), env)
    assert result.returncode == -signal.SIGABRT and "oa-off" in result.stderr
    assert run(python(""), env).returncode == 0
    assert list((tmp_path / "tmp").iterdir()) == []


@pytest.mark.parametrize("variable", ["CROCUS_SIM_DEVICE", "CROCUS_SIM_OPTIONS"])
def test_a_mistyped_variable_is_named(tmp_path, variable):
    result = run(["ls", "/dev/dri"], environment(tmp_path, **{variable: "gen13"}))
    assert result.returncode == 2 and variable in result.stderr and "gen13" in result.stderr


@pytest.mark.parametrize(
    "cause", ["resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)); use_up()",
              "gpu.set('emfile_opens=1')"]
)
def test_out_of_descriptors(tmp_path, cause):
    code = f"""
import contextlib, resource
def use_up():
    with contextlib.suppress(OSError):
        while True:
            os.dup(0)
{cause}
print(gpu.open_stream(gpu.add_config(), {{raw_i915.EXPONENT: 20}}))
"""
    assert run(python(code), environment(tmp_path)).stdout == f"-{errno.EMFILE}\n"


@pytest.mark.parametrize("device, driver", [("mtl", "i915"), ("lnl", "xe"), ("tgl-xe", "xe")])
def test_libdrm_names_the_kernel_driver(tmp_path, device, driver):
    code = """
import ctypes, os
drm = ctypes.CDLL("libdrm.so.2")
drm.drmGetVersion.restype = ctypes.POINTER(ctypes.c_char_p)
print(drm.drmGetVersion(os.open("/dev/dri/renderD128", os.O_RDWR))[2].decode())
print(os.path.basename(os.readlink("/sys/class/drm/card0/device/driver")))
"""
    result = run([sys.executable, "-c", code], environment(tmp_path, device))
    assert result.stdout.split() == [driver] * 2
