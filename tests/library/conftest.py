# SPDX-License-Identifier: MIT
"""A test that takes `gpu` runs in a process of its own, with the simulator preloaded."""

import functools
import os
import pickle
import subprocess
import sys

import pytest
from support import places


@pytest.fixture
def gpu():
    """In that process, a library.client.Gpu. The parameters `device` and `options` choose it."""


@functools.cache
def address_sanitizer():
    return subprocess.check_output(["cc", "-print-file-name=libasan.so"], text=True).strip()


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if "gpu" not in pyfuncitem.fixturenames:
        return None

    arguments = pyfuncitem.callspec.params if hasattr(pyfuncitem, "callspec") else {}
    folder = pyfuncitem._request.getfixturevalue("tmp_path")
    environment = {
        **os.environ,
        "LD_PRELOAD": f"{address_sanitizer()} {places.libdir() / 'libcrocus-sim.so'}",
        "ASAN_OPTIONS": "detect_leaks=0",
        "PYTHONPATH": str(places.ROOT / "tests"),
        "CROCUS_SIM_DEVICE": arguments.get("device", "hsw"),
        "CROCUS_SIM_OPTIONS": arguments.get("options", ""),
        "CROCUS_SIM_LOG": str(folder / "log.jsonl"),
        "CROCUS_SIM_ROOT": str(folder / "root"),
    }
    run = subprocess.run(
        [sys.executable, "-m", "library.client", pyfuncitem.path.stem, pyfuncitem.originalname],
        input=pickle.dumps(arguments), env=environment, capture_output=True, timeout=120)
    if run.returncode != 0:
        pytest.fail(run.stderr.decode()[-6000:], pytrace=False)
    return True
