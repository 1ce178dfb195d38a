# SPDX-License-Identifier: MIT
"""Before-and-after checks."""

import json
import re

import pytest

from support.profiling import Profiler


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """A frame has 300 vertices in before.json and longer.json, and 330 in after.json."""
    profiler = Profiler(tmp_path_factory.mktemp("diff"))
    for name, frames, vertices in [("before", 3, 300), ("after", 3, 330), ("longer", 9, 300)]:
        profiler.run("-c vertices,cpu_time", "frames", frames, 1, vertices, output=f"{name}.json")
    profiler.run("-c cpu_time -o other.trace.json", "frames", 1, 1, 3, output="other.json")
    profiler.run("--frames 7", "frames", 1, 1, 3, output="empty.json")
    return profiler


@pytest.mark.parametrize("arguments, status", [
    ("before.json after.json", 0),
    ("before.json after.json --fail-above 9.9", 1),
    ("--fail-above 10% before.json after.json", 0),
    ("before.json after.json --fail-above 5 -c VERTICES", 1),
])
def test_growth_is_shown_and_judged(results, arguments, status):
    text = results.call("diff", *arguments.split(), status=status).stdout
    line = re.search(r"^vertices +300 +330 +\+10\.00%(.*)", text, re.MULTILINE)
    assert line[1].strip() == ("FAIL" if status else "")


def test_json_for_a_script(results):
    arguments = "before.json after.json --json -c vertices --fail-above 5".split()
    found = json.loads(results.call("diff", *arguments, status=1).stdout)

    assert found["metrics"] == [{"name": "vertices", "unit": "vertices", "before": 300,
                                 "after": 330, "change_percent": 10, "fails": True}]
    assert found["after"]["frames"] == 3 and found["after"]["simulated"] is False


@pytest.mark.parametrize("files", ["after.json before.json", "before.json longer.json"])
def test_less_work_or_more_frames_is_no_failure(results, files):
    assert "FAIL" not in results.call("diff", *files.split(), "--fail-above", 0).stdout


def test_cpu_time_is_judged_only_when_named(results):
    data = json.loads((results.folder / "before.json").read_text())
    for frame in data["frames"]:
        frame["values"]["cpu_time"] *= 2
    (results.folder / "slow.json").write_text(json.dumps(data))
    results.call("diff", "before.json", "slow.json", "--fail-above", 50)
    results.call("diff", "before.json", "slow.json", "--fail-above", 50, "-c", "cpu_time", status=1)


def test_a_file_saved_by_other_tools_reads_the_same(results):
    data = json.loads((results.folder / "after.json").read_text())
    data["rows"][0]["label"] = 'a "]" and a \\'
    text = json.dumps(data, indent=2, sort_keys=True)
    (results.folder / "saved.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert "+10.00%" in results.call("diff", "before.json", "saved.json").stdout


@pytest.mark.parametrize("arguments, message", [
    ("absent.json", "absent.json"),
    ("other.trace.json", "not a .json result"),
    ("empty.json", "no frames"),
    ("other.json --fail-above 5", "no cost to judge"),
    ("after.json -c EuActive", "no metric 'EuActive'"),
    ("after.json --fail-above lots", "percentage"),
    ("after.json --fail-above nan", "percentage"),
])
def test_what_cannot_be_compared_is_no_pass(results, arguments, message):
    assert message in results.call("diff", "before.json", *arguments.split(), status=2).stderr


@pytest.mark.parametrize("spoil, message", [
    (lambda text: text[:-40], "cut short"),
    (lambda text: "", "not valid JSON"),
    (lambda text: text.replace('"version": 1', '"version": 2'), "format version 2"),
    (lambda text: text.replace('"vertices":330', '"vertices":"many"'), "damaged"),
    (lambda text: text.replace('"vertices":330', '"vertices":null'), "no value of 'vertices'"),
])
def test_a_spoiled_file_is_named(results, spoil, message):
    (results.folder / "bad.json").write_text(spoil((results.folder / "after.json").read_text()))
    process = results.call("diff", "before.json", "bad.json", "--fail-above", 50, status=2)
    assert message in process.stderr and "bad.json" in process.stderr
