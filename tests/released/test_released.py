# SPDX-License-Identifier: MIT
"""What was written against, or by, a released commit still works.

The folder a60d1fc holds that commit's header and examples, and what its command wrote on the
simulated device. The folder 136ee89 holds a profile from the simulated Skylake, one of an OpenCL
program on PoCL, and a recording from the simulated Tiger Lake. They are compressed so that no
formatter or search-and-replace touches them.
"""

import collections
import gzip
import json
import re
import subprocess
from pathlib import Path

import pytest

from generator.generated_tables import DRIVER_XML, generate
from support import places
from support.command import run, run_json


def unpack(commit, folder):
    for path in (Path(__file__).parent / commit).glob("*.gz"):
        (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    return folder


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return unpack("a60d1fc", tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def example(released):
    libdir = places.libdir().parent
    libdrm = subprocess.check_output(["pkg-config", "--cflags", "--libs", "libdrm_intel"],
                                     text=True).split()
    subprocess.run(["cc", "-I.", "measured_batch.c", libdir / "libcrocus-perf.so.0",
                    f"-Wl,-rpath,{libdir}", *libdrm], cwd=released, check=True)
    return released / "a.out"


@pytest.mark.parametrize("device", ["hsw", "bdw", "chv"])
def test_its_example_runs_on_todays_library(example, device):
    output = subprocess.check_output([example], text=True,
                                     env=places.simulated(device, options="fatal=1"))
    values = {name: int(value) for name, value in re.findall(r"^(\w+): (\d+) ", output, re.M)}

    assert output.startswith("1024 stores on Intel(R)") and ", simulated\n" in output
    assert values["gpu_time"] > 0
    assert values["AvgGpuCoreFrequency"] == values["gpu_cycles"] * 10**9 // values["gpu_time"] > 0


def test_todays_library_has_every_function_of_its_header(released):
    header = (released / "crocus-perf.h").read_text()
    declared = set(re.findall(r"\b(crocus_perf_\w+)\((?!\))", header))
    exported = subprocess.check_output(
        ["nm", "--dynamic", "--defined-only", places.libdir().parent / "libcrocus-perf.so.0"],
        text=True)

    assert len(declared) > 45
    assert declared <= set(re.findall(r"crocus_perf_\w+", exported))


@pytest.mark.parametrize("device", ["snb", "ivb", "hsw-gt3", "bdw-gt3", "chv"])
def test_counters_and_sets_keep_their_names_and_places(released, device):
    before = json.loads((released / "names.json").read_text())[device]

    assert [[each[key] for key in ("symbol", "name", "unit", "type")]
            for each in run_json(device, "list")["counters"]] == before["counters"]
    assert [[each[key] for key in ("symbol", "name", "guid", "counters")]
            for each in run_json(device, "info")["sets"]] == before["sets"]


def assert_holds(now, before):
    """Members may have been added."""
    if isinstance(before, dict):
        for key, value in before.items():
            assert_holds(now[key], value)
    elif isinstance(before, list):
        for pair in zip(now, before, strict=True):
            assert_holds(*pair)
    else:
        assert now == before


@pytest.mark.parametrize("commit, device", [("a60d1fc", "bdw"), ("136ee89", "tgl")])
def test_a_recording_gives_the_same_report(commit, device, tmp_path):
    unpack(commit, tmp_path)
    assert_holds(run_json(None, "report", tmp_path / f"{device}.record"),
                 json.loads((tmp_path / f"{device}.report.json").read_text()))


def mend_worst_frames(profile):
    """That version gave the frame of the costliest single row."""
    for kinds, member in [("passes", "pass_id"), ("groups", "group_id")]:
        for total in profile["summary"][f"costliest_{kinds}"]:
            sums = collections.Counter()
            for row in profile["rows"]:
                if row.get(member) == total["id"]:
                    sums[row["frame"]] += row["values"]["gpu_time"]
            total["worst_frame"] = max(sums, key=sums.get)


@pytest.mark.parametrize("name, rows", [("profile.json", 24), ("opencl.json", 12)])
def test_a_profile_of_136ee89_opens_whole(name, rows, tmp_path):
    path = unpack("136ee89", tmp_path) / name
    run(None, "report", path, "-o", tmp_path / "again.json")
    before = json.loads(path.read_text())

    mend_worst_frames(before)
    assert len(before["rows"]) == rows
    assert_holds(json.loads((tmp_path / "again.json").read_text()), before)
    run(None, "diff", path, path)


def test_its_profile_can_be_compared(released):
    """Each of its four frames drew 30 and 33 vertices."""
    output = run(None, "diff", released / "profile.json", released / "profile.json").stdout

    assert "4 frames" in output
    assert re.search(r"^vertices +63 +63 ", output, re.M)


def test_its_profile_opens_with_every_row(released, tmp_path):
    run(None, "report", released / "profile.json", "-o", tmp_path / "again.json")
    now, before = (json.loads(path.read_text())
                   for path in (tmp_path / "again.json", released / "profile.json"))

    assert len(before["rows"]) == 8
    for member in ("command", "device", "driver", "simulated", "metrics", "rows"):
        assert_holds(now[member], before[member])


def test_its_metric_xml_builds_for_all_of_todays_platforms(released, tmp_path):
    result = generate(tmp_path / "tables.c", released / "extra-metrics.xml", intel_xml=DRIVER_XML)

    assert (result.returncode, result.stderr) == (0, "")
    assert '"VertexReuse\\000"' in (tmp_path / "tables.c").read_text()
