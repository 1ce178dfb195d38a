# SPDX-License-Identifier: MIT
"""scripts/setup profiler, in a copy of the checkout that has no Mesa."""

import json
import shutil
import subprocess

import pytest

from support import opencl, other_drivers, places, profiling


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone") / "checkout"
    shutil.copytree(places.ROOT, folder, ignore=shutil.ignore_patterns(
        ".*", "build", "build-package", "mesa-[0-9]*", "packagecache", "tests"))
    subprocess.run([folder / "scripts/setup", "profiler"], check=True)
    return folder


def test_it_profiles_a_program_and_says_what_it_lacks(checkout, tmp_path):
    (command,) = checkout.glob("build/stage/**/bin/crocus-perf")
    subprocess.run([command, "run", "-o", "out.json", "-o", "out.html", profiling.SUBJECT,
                    "frames", "2", "2", "30"], cwd=tmp_path, env=profiling.environment(),
                   check=True)
    rows = json.loads((tmp_path / "out.json").read_text())["rows"]

    assert [row["values"]["vertices"] for row in rows] == [30, 33] * 2
    assert [path.name for path in checkout.glob("subprojects/mesa-*")] == []
    for words in (["top"], ["doctor"], ["--simulate", "hsw", "info"]):
        refusal = subprocess.run([command, *words], capture_output=True, text=True)
        assert refusal.returncode == 1 and "run scripts/setup without" in refusal.stderr


def test_it_has_the_opencl_layer_and_lists_core_gl(checkout, tmp_path):
    (command,) = checkout.glob("build/stage/**/bin/crocus-perf")

    def call(*words):
        return subprocess.run([command, *words], cwd=tmp_path, capture_output=True, text=True,
                              env=profiling.environment(**opencl.on_pocl()), check=True).stdout

    call("run", "-o", "out.json", opencl.SUBJECT, "frames", "1")
    rows = json.loads((tmp_path / "out.json").read_text())["rows"]

    assert [row["call"] for row in rows] == ["glClear", opencl.KERNEL_CALL, "clEnqueueReadBuffer"]
    assert "fragments" in call("list") and "llvmpipe" in call("info")


@pytest.mark.parametrize("variables, asked, column", [
    (lambda: other_drivers.radeonsi("renoir"), "grbm_0002", "GRBM_0002"),
    (lambda: other_drivers.stock_intel("hsw"), "EuActive", "EU Active"),
])
def test_it_lists_and_reads_another_drivers_counters(checkout, tmp_path, variables, asked, column):
    (command,) = checkout.glob("build/stage/**/bin/crocus-perf")

    def call(*words):
        return subprocess.run([command, *words], cwd=tmp_path, capture_output=True, text=True,
                              env=profiling.environment(**variables()), check=True).stdout

    call("run", "-c", asked, "-o", "out.json", profiling.SUBJECT, "frames", "1", "1", "30")
    (row,) = json.loads((tmp_path / "out.json").read_text())["rows"]

    assert row["status"] == "unverified" and row["values"][column] is not None
    assert f"Symbol    {column}" in call("list", asked)


def test_it_trusts_a_systems_mesa_that_has_our_module(checkout, tmp_path):
    (command,) = checkout.glob("build/stage/**/bin/crocus-perf")

    def call(*words, options=""):
        return subprocess.run([command, *words], cwd=tmp_path, capture_output=True, text=True,
                              env=places.simulated("tgl", options=options))

    call("run", "-c", "EuActive,twice=2*vertices", "-o", "out.json", profiling.SUBJECT, "frames",
         "1", "1", "30")
    profile = json.loads((tmp_path / "out.json").read_text())
    (row,) = profile["rows"]

    assert (row["status"], row["values"]["twice"]) == ("exact", 60) and row["values"]["EU Active"]
    assert profile["counter_module"] and profile["known_faults"] == []
    assert "unverified" not in call("info").stdout + call("list", "EuActive").stdout
    assert "paranoid=0" in call("run", "-c", "EuActive", "true", options="paranoid=1").stderr
