# SPDX-License-Identifier: MIT
"""The commands that a new user types."""

import os
import re
import subprocess
import sys

from support import places


def test_the_example_prints_a_table_and_says_that_it_is_simulated():
    output = subprocess.check_output([places.BUILD / "examples/monitor"], text=True,
                                     env=places.simulated("hsw", options="fatal=1"))

    assert "HSW" in output and "simulated" in output
    assert re.search(r"^N vertices submitted +30000  vertices$", output, re.MULTILINE)
    assert re.search(r"^EU Active +\d+\.\d  %$", output, re.MULTILINE)
    assert re.search(r"^Result Status +0  ", output, re.MULTILINE)


def test_the_example_without_permission_gives_the_cure_once():
    run = subprocess.run([places.BUILD / "examples/monitor"], text=True, capture_output=True,
                         env=places.simulated("chv", options="fatal=1,paranoid=1"), check=True)

    assert run.stderr.count("perf_stream_paranoid=0") == 1
    assert re.search(r"^EU Active +not offered$", run.stdout, re.MULTILINE)
    assert re.search(r"^N vertices submitted +30000 ", run.stdout, re.MULTILINE)


def test_on_another_distribution_what_is_missing_is_named(tmp_path):
    """No pkg-config file is found, and the only meson is too old."""
    (tmp_path / "meson").write_text("#!/bin/sh\necho 1.0.1\n")
    (tmp_path / "meson").chmod(0o755)
    script = (". scripts/lib/common.sh; . scripts/lib/packages.sh; "
              "name_missing_packages build driver")

    run = subprocess.run(
        ["bash", "-c", script], cwd=places.ROOT, capture_output=True, text=True,
        env={"PATH": f"{tmp_path}:{os.environ['PATH']}", "PKG_CONFIG_LIBDIR": str(tmp_path),
             "HOME": str(tmp_path)})

    assert run.returncode == 1
    assert "Meson 1.1 or later" in run.stderr
    assert "the development files of xshmfence (Debian's libxshmfence-dev)" in run.stderr
    assert "bison" not in run.stderr and "cmocka" not in run.stderr


def test_a_new_source_tree_is_newer_only_where_it_differs(tmp_path):
    """The archive dates every file at 100; the old tree had two of them patched at 200."""
    for tree, files in {"old": {"plain": ("a", 100), "kept": ("b", 200), "undone": ("c", 200)},
                        "new": {"plain": ("a", 100), "kept": ("b", 300), "undone": ("d", 100)}
                        }.items():
        (tmp_path / tree).mkdir()
        for name, (text, time_s) in files.items():
            (tmp_path / tree / name).write_text(text)
            os.utime(tmp_path / tree / name, (time_s, time_s))

    subprocess.run([sys.executable, places.ROOT / "scripts/keep_file_times.py", "old", "new"],
                   cwd=tmp_path, check=True)

    times = {path.name: path.stat().st_mtime for path in (tmp_path / "new").iterdir()}
    assert (times["plain"], times["kept"]) == (100, 200) and times["undone"] > 300
