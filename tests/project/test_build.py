# SPDX-License-Identifier: MIT
"""What goes into the driver, and where it is installed."""

import json
import subprocess
from pathlib import Path

import pytest

from support import places

MESAS_OWN = ["src/intel/perf/", "crocus/crocus_monitor.c", "crocus/crocus_perf.c",
             "crocus/crocus_performance_query.c", "iris/iris_monitor.c", "iris/iris_perf.c",
             "iris/iris_performance_query.c"]


def test_nothing_of_mesas_module_is_compiled_or_linked():
    entries = json.loads((places.BUILD / "compile_commands.json").read_text())
    from_mesa = [entry["file"] for entry in entries if "subprojects/" in entry["file"]]
    symbols = subprocess.check_output(
        ["nm", "--just-symbols", places.libdir() / "libgallium-25.0.7.so"], text=True).split()

    for driver in ("crocus", "iris"):
        assert any(name.endswith(f"{driver}/{driver}_batch.c") for name in from_mesa)
    assert [name for name in from_mesa if any(part in name for part in MESAS_OWN)] == []
    assert "oa_monitor_begin" in symbols
    assert [name for name in symbols if name.startswith("intel_perf_")] == []


@pytest.mark.parametrize("path", sorted(places.ROOT.glob("subprojects/packagefiles/**/*.patch")),
                         ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_each_patch_stays_small(path):
    patch = path.read_text().splitlines()
    changed = [line for line in patch if line[:1] in "+-" and line[:3] not in ("+++", "---", "")]

    assert 0 < len(changed) < 150


def test_mesa_is_installed_only_into_the_private_folder(tmp_path):
    subprocess.run(["meson", "install", "-C", places.BUILD, "--no-rebuild", "--quiet",
                    "--destdir", tmp_path], check=True)
    installed = [path.relative_to(tmp_path) for path in tmp_path.rglob("*") if not path.is_dir()]
    private = {path.name for path in installed if path.parent.name == "crocus-perf"}

    assert private >= {"libgallium-25.0.7.so", "libEGL_mesa.so.0", "libGLX_mesa.so.0"}
    assert [path for path in installed if "crocus" not in str(path)] == []


def test_the_installed_driver_finds_its_own_libraries():
    for name in ("libEGL_mesa.so.0", "libGLX_mesa.so.0", "gbm/dri_gbm.so"):
        needed = subprocess.check_output(["ldd", places.libdir() / name], text=True)
        (line,) = [line for line in needed.splitlines() if "libgallium" in line]

        assert Path(line.split()[2]).resolve().parent == places.libdir()
