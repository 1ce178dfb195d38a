# SPDX-License-Identifier: MIT
"""Weston and its own client, both on our driver and each on a simulated device of its own.

Everything but the pixels is real: the simulator shades nothing, so Weston gets empty buffers.
"""

import contextlib
import re
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from support import places, sim_log
from support.profiling import Profiler

FRAMES = 5
TIMEOUT_S = 60


@contextlib.contextmanager
def started(*words, **options):
    process = subprocess.Popen(words, text=True, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.communicate()


@pytest.fixture(scope="module")
def session():
    """The variables that lead to a headless Weston. A socket's path must be short."""
    with tempfile.TemporaryDirectory() as folder:
        variables = {"XDG_RUNTIME_DIR": folder, "WAYLAND_DISPLAY": "weston"}
        with started("weston", "--backend=headless-backend.so", "--use-gl", "--no-config",
                     "--socket=weston", f"--log={folder}/log",
                     env={**places.simulated("hsw"), **variables}) as weston:
            deadline = time.monotonic() + TIMEOUT_S
            while not Path(folder, "weston").exists():
                assert weston.poll() is None, Path(folder, "log").read_text()
                assert time.monotonic() < deadline
                time.sleep(0.05)
            yield variables


def test_a_client_shows_frames_from_gpu_buffers(session, tmp_path):
    environment = {**places.simulated("hsw", options="fatal=1", log=tmp_path / "log"), **session,
                   "WAYLAND_DEBUG": "client"}
    protocol = ""
    with started("timeout", str(TIMEOUT_S), "weston-simple-egl", env=environment,
                 stderr=subprocess.PIPE) as client:
        for line in client.stderr:
            protocol += line
            if len(re.findall(r"wl_buffer[@#]\d+\.release", protocol)) == FRAMES:
                break

    assert len(re.findall(r"wl_buffer[@#]\d+\.release", protocol)) == FRAMES, protocol[-2000:]
    assert re.search(r"zwp_linux_buffer_params_v1[@#]\d+\.create_immed", protocol)
    draws = sim_log.Log(tmp_path / "log").events("draw")
    assert len(draws) >= FRAMES and {draw["vertices"] for draw in draws} == {3}


def test_a_client_is_profiled_with_our_counters(session, tmp_path):
    result = Profiler(tmp_path).result(
        "run", "--per", "frame", "--frames", f"1-{FRAMES}", "--stop", "-c", "vertices,VsThreads",
        "--", "weston-simple-egl", device="hsw", **session)

    assert [frame["values"]["vertices"] for frame in result.data["frames"]] == [3] * FRAMES
    assert all(frame["values"]["VsThreads"] > 0 for frame in result.data["frames"])
