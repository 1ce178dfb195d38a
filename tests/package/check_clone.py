# SPDX-License-Identifier: MIT
"""From a clone to installations that outlive it. It builds Mesa twice, so it runs on request:

scripts/test tests/package/check_clone.py
"""

import shutil
import subprocess

from support import places


def test_a_clone_installs_and_packs_itself(tmp_path, check_installation):
    clone, installed, unpacked = tmp_path / "clone", tmp_path / "installed", tmp_path / "unpacked"
    subprocess.run(["git", "clone", "--quiet", places.ROOT.as_uri(), clone], check=True)
    package = subprocess.check_output([clone / "scripts/package"], text=True).strip()
    subprocess.run(["meson", "install", "-C", clone / "build", "--quiet", "--destdir", installed],
                   check=True)
    subprocess.run(["dpkg-deb", "--extract", package, unpacked], check=True)
    shutil.move(package, tmp_path)
    shutil.rmtree(clone)

    check_installation(installed)
    check_installation(unpacked)
    assert (unpacked / "usr/bin/crocus-perf").exists()
