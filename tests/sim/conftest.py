# SPDX-License-Identifier: MIT

import shutil

import pytest
from sim.raw_i915 import Device, library_path


@pytest.fixture
def boot(tmp_path, monkeypatch):
    """Start a fresh device in this process: each copy of the library has its own state."""
    devices = []

    def start(name="hsw", options=""):
        library = shutil.copy(library_path(), tmp_path / f"sim{len(devices)}.so")
        log = tmp_path / f"log{len(devices)}.jsonl"
        with monkeypatch.context() as patch:
            patch.setenv("CROCUS_SIM_DEVICE", name)
            patch.setenv("CROCUS_SIM_OPTIONS", options)
            patch.setenv("CROCUS_SIM_LOG", str(log))
            patch.setenv("CROCUS_SIM_ROOT", str(tmp_path / f"root{len(devices)}"))
            devices.append(Device(library, log))
        return devices[-1]

    yield start
    for device in devices:
        device.close()
