# SPDX-License-Identifier: MIT
"""`list` and `info` on a driver that has no counters of its own, and on none."""

import json

import pytest

SCENE = ("frames", 1, 1, 3)


def test_list_shows_just_what_run_takes(profiler):
    listed = [line.split()[0] for line in profiler.call("list").stdout.splitlines()[1:]]
    result = profiler.run("--per frame -c all", *SCENE)

    assert listed == ["gpu_time", "cpu_time", "vertices", "primitives", "fragments", "frame_time"]
    assert [each["name"] for each in result.data["metrics"]] == listed
    assert result.column("status") == ["exact"]


def test_info_names_the_driver_that_a_program_gets(profiler):
    info, result = json.loads(profiler.call("info", "--json").stdout), profiler.run("", *SCENE)

    assert (info["name"], info["driver"]) == (result.data["device"], result.data["driver"])
    assert (info["extension"], info["sets"], info["simulated"]) == (None, [], False)


@pytest.mark.parametrize("subcommand", ["info", "list"])
def test_without_any_driver_it_says_so_in_one_line(profiler, subcommand):
    process = profiler.call(subcommand, status=1, __EGL_VENDOR_LIBRARY_FILENAMES="/nonexistent")

    (line,) = process.stderr.splitlines()
    assert "no GL context" in line and "--simulate" in line and not process.stdout
