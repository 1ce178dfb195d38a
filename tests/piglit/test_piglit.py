# SPDX-License-Identifier: MIT
"""Debian's piglit, unmodified, on our driver."""

import json
import subprocess
from pathlib import Path

import pytest

from support import places
from support.gl_cases import PLATFORMS

OLDER_DEVICES = ["snb", "ivb", "byt"]


def run_piglit(name, device, options="", *arguments):
    """The overall result, and that of each subtest."""
    program = next(path for folder in ("lib/*", "lib*")
                   for path in Path("/usr").glob(f"{folder}/piglit/bin/{name}"))
    environment = {**places.simulated(device, options=options), "EGL_PLATFORM": "surfaceless"}
    run = subprocess.run([program, "-auto", *arguments], env=environment, capture_output=True,
                         text=True, timeout=120)
    assert run.returncode == 0, run.stdout + run.stderr

    reports = [json.loads(line.removeprefix("PIGLIT:"))
               for line in run.stdout.splitlines() if line.startswith("PIGLIT:")]
    subtests = {name: result for each in reports
                for name, result in each.get("subtest", {}).items()}
    return reports[-1]["result"], subtests


def strict(device):
    """crocus's own first batch is demoted on Ivy Bridge and Bay Trail."""
    return "" if device in ("ivb", "byt") else "fatal=1"


@pytest.mark.parametrize("test", ["api", "measure"])
@pytest.mark.parametrize("device", PLATFORMS + OLDER_DEVICES)
def test_amd_performance_monitor(device, test):
    result, subtests = run_piglit(f"amd_performance_monitor_{test}", device, strict(device), "-fbo")

    assert result == "pass"
    assert set(subtests.values()) == {"pass"}


@pytest.mark.parametrize("test", ["api", "measure"])
@pytest.mark.parametrize("options", ["paranoid=1", "paranoid=1,add_set=all", "oa_held=1"])
@pytest.mark.parametrize("device", ["hsw", "tgl"])
def test_amd_performance_monitor_without_the_whole_oa_unit(device, options, test):
    result, _ = run_piglit(f"amd_performance_monitor_{test}", device, f"fatal=1,{options}", "-fbo")

    assert result == "pass"


# On the older GPUs it fails before it reaches the extension, with stock Mesa too.
@pytest.mark.parametrize("device", PLATFORMS)
def test_intel_performance_query_issue_2235(device):
    assert run_piglit("intel_performance_query-issue_2235", device, strict(device))[0] == "pass"
