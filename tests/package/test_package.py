# SPDX-License-Identifier: MIT
"""Installations of this build, away from the checkout."""

import re
import subprocess
from pathlib import Path

from support import places


def test_the_command_also_works_from_the_build_folder():
    summary = subprocess.check_output([
        places.BUILD / "src/tools/crocus-perf", "--simulate", "hsw", "run",
        places.BUILD / "examples/slow_frames"], text=True)
    assert "160 frames" in summary and "scene: water" in summary


def test_meson_install_works_after_a_move(tmp_path, check_installation):
    subprocess.run(["meson", "install", "-C", places.BUILD, "--no-rebuild", "--quiet",
                    "--destdir", tmp_path / "first"], check=True)
    check_installation((tmp_path / "first").rename(tmp_path / "my programs"))


def test_the_deb_sits_beside_the_systems_mesa(tmp_path, check_installation):
    package = subprocess.check_output([places.ROOT / "scripts/package", places.BUILD, tmp_path],
                                      text=True).strip()
    root = tmp_path / "root"
    subprocess.run(["dpkg-deb", "--extract", package, root], check=True)
    check_installation(root)

    files = [Path("/", path.relative_to(root)) for path in root.rglob("*") if not path.is_dir()]
    assert [path for path in files if "crocus-perf" not in str(path)] == []

    assert {"crocus-perf", "_crocus-perf"} == {path.name for path in files if path.parent.name in (
        "completions", "site-functions", "vendor-completions")}

    plan = subprocess.check_output(["apt-get", "--simulate", "install", "--reinstall", package],
                                   text=True)
    assert "Inst crocus-perf" in plan and "Remv" not in plan
    depends = subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)
    assert all(name in depends for name in ("libjansson4", "libdrm", "libexpat", "libwayland",
                                            "libdw1"))
    assert "libgbm" not in depends and "libc6-i386" not in depends

    version = subprocess.check_output(["dpkg-deb", "--field", package, "Version"], text=True)
    assert subprocess.check_output([places.BUILD / "src/tools/crocus-perf", "--version"],
                                   text=True) == f"crocus-perf {version}"


def test_the_installed_manual_has_what_it_links_to():
    (folder,) = places.STAGE.glob("**/share/doc/crocus-perf")
    targets = [page.parent / link for page in folder.rglob("*.md")
               for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())]

    assert folder / "docs/../examples/measured_batch.c" in targets
    assert [target for target in targets if not target.exists()] == []
