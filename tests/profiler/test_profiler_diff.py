# SPDX-License-Identifier: MIT
"""`crocus-perf diff` on counts, and on files that are damaged or incomplete."""

import json
import re
import signal
import subprocess

import pytest

from support.profiling import RECIPE, Profiler


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """A frame has 300 vertices in before.json and longer.json, and 330 in after.json."""
    profiler = Profiler(tmp_path_factory.mktemp("diff"))
    for name, frames, vertices in [("before", 3, 300), ("after", 3, 330), ("longer", 9, 300)]:
        profiler.run("-c vertices,cpu_time", "frames", frames, 1, vertices, output=f"{name}.json")
    profiler.run("-c cpu_time -o other.trace.json", "frames", 1, 1, 3, output="other.json")
    profiler.run("--frames 7", "frames", 1, 1, 3, output="empty.json", status=1)
    return profiler


@pytest.mark.parametrize("arguments, status", [
    ("before.json after.json", 0),
    ("before.json after.json --fail-above 9.9", 1),
    ("--fail-above 10% -c vertices before.json after.json", 0),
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


def test_fewer_vertices_pass_but_more_frames_are_other_work(results):
    gate = ["diff", "-c", "vertices", "--fail-above", 0]
    results.call(*gate, "after.json", "before.json")
    assert "different work" in results.call(*gate, "before.json", "longer.json", status=2).stderr


def test_cpu_time_is_judged_only_when_named(results):
    data = json.loads((results.folder / "before.json").read_text())
    for frame in data["frames"]:
        frame["values"]["cpu_time"] += 10**9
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
    ("other.trace.json", "is a timeline for Perfetto"),
    ("empty.json", "no frames"),
    ("other.json --fail-above 5", "other.json has no metric 'vertices'"),
    ("after.json -o after.json", "would overwrite a profile"),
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
    (results.folder / "report.md").write_text("PASS, in an earlier job")
    process = results.call("diff", "before.json", "bad.json", "--fail-above", 50, "-o", "report.md",
                           status=2)
    assert (results.folder / "report.md").read_text().startswith("## CANNOT TELL")
    assert message in process.stderr and "bad.json" in process.stderr


def edited(results, name, change, source="longer.json"):
    data = json.loads((results.folder / source).read_text())
    change(data)
    (results.folder / name).write_text(json.dumps(data))
    return name


def test_work_in_a_second_context_is_growth(profiler):
    profiler.cook("-c vertices", "20 fill=100", output="before.json")
    profiler.cook("-c vertices", "20 fill=100 worker=50", output="after.json")
    process = profiler.call("diff", "before.json", "after.json", "--fail-above", 5, status=1)
    assert re.search(r"vertices +300 +450 +\+50\.00%  FAIL", process.stdout)
    assert "ran different commands" in process.stderr


@pytest.mark.parametrize("step, status, reason", [
    ("5:abort", -signal.SIGABRT, "died of signal 6"), ("5:exit=3", 3, "ended with status 3"),
])
def test_a_run_that_died_is_no_pass(profiler, step, status, reason):
    profiler.cook("-c vertices", "9 fill finish", output="good.json")
    profiler.cook("-c vertices", f"9 fill finish {step}", output="died.json", status=status)
    assert reason in profiler.call("diff", "good.json", "died.json").stderr
    for files in [("good.json", "died.json"), ("died.json", "good.json")]:
        process = profiler.call("diff", *files, "--fail-above", 5, status=2)
        assert reason in process.stderr and "died.json" in process.stderr


def test_a_run_that_was_stopped_is_whole(profiler):
    profiler.cook("-c vertices --frames 0-4 --stop", "1000000 fill finish")
    profiler.call("diff", "result.json", "result.json", "--fail-above", 0)


def test_a_run_that_lost_rows_is_no_pass(profiler):
    subprocess.run(
        **profiler.invocation("run", "-c", "vertices", "-o", "lost.json", "sh", "-c",
                              f'ulimit -f 200; exec "{RECIPE}" 20 calls=100'), capture_output=True)
    assert "rows were lost" in profiler.call("diff", "lost.json", "lost.json", "--fail-above", 5,
                                             status=2).stderr


def test_an_old_file_with_unread_rows_is_no_pass(results):
    def make_old(data):
        for member in ("exit_status", "signal", "lost_rows", "complete", "problems"):
            del data[member]
        data["summary"]["unread_rows"] = 7

    name = edited(results, "old.json", make_old)
    assert "7 rows were lost" in results.call("diff", "before.json", name, "--fail-above", 5,
                                              status=2).stderr


def test_one_missing_value_is_no_pass(results):
    def blank(data):
        data["frames"][4]["values"]["vertices"] = None

    name = edited(results, "blank.json", blank)
    for files in [("longer.json", name), (name, "longer.json")]:
        process = results.call("diff", *files, "--fail-above", 5, status=2)
        assert "no value of 'vertices' in 1 of 9 frames" in process.stderr


@pytest.mark.parametrize("providers, status", [(["timer query"], 2), ([], 0)])
def test_a_cost_that_failed_in_both_runs_is_no_pass(results, providers, status):
    """Unless the driver cannot measure it, as fragments in GLES."""
    def add_empty_column(data):
        data["metrics"].append({**data["metrics"][1], "name": "gpu_time", "providers": providers})
        for each in data["frames"] + data["rows"]:
            each["values"]["gpu_time"] = None

    name = edited(results, "failed.json", add_empty_column)
    process = results.call("diff", name, name, "--fail-above", 5, status=status)
    assert ("no value of 'gpu_time'" in process.stderr) == bool(status)


def test_a_cost_that_is_gone_is_no_pass(profiler):
    profiler.cook("-c vertices,fragments", "2 fill", output="before.json")
    profiler.cook("-c vertices", "2 fill", output="after.json")
    process = profiler.call("diff", "before.json", "after.json", "--fail-above", 5, status=2)
    assert "after.json has no metric 'fragments'" in process.stderr
    assert "not compared: fragments" in profiler.call("diff", "after.json", "before.json").stderr


def test_a_gate_on_a_modelled_metric_says_so(profiler):
    profiler.cook("-c vertices,fragments", "2 fill", device="hsw")
    gate = ["diff", "result.json", "result.json", "--fail-above", 5]
    process = profiler.call(*gate)
    assert re.search(r"modelled.*: fragments$", process.stderr, re.MULTILINE)
    assert re.search(r"^fragments .* modelled$", process.stdout, re.MULTILINE)
    assert not profiler.call(*gate, "-c", "vertices").stderr

    for triangles in (1, 2):
        profiler.cook("-c fragments", f"2 fill={triangles}", device="hsw",
                      output=f"{triangles}.json")
    assert "programs whose modelled fragments" in profiler.call("diff", "1.json", "2.json").stdout


@pytest.mark.parametrize("change, reason", [
    ({"exit_status": 3}, "later.json is incomplete: the program failed"),
    ({"problems": ["it broke"]}, "later.json is incomplete: it broke"),
    ({"frames": [], "rows": []}, "later.json holds no frames"),
])
def test_a_bad_later_file_is_no_pass(results, change, reason):
    later = edited(results, "later.json", lambda data: data.update(change), "before.json")
    for files in [("before.json", later, "--after", "before.json"),
                  ("before.json", "--after", "before.json", later)]:
        assert reason in results.call("diff", *files, "--fail-above", 5, status=2).stderr


@pytest.mark.parametrize("arguments, status, message", [
    ("before.json gone.json --after after.json", 2, "gone.json"),
    ("before.json after.json --after", 2, "both sides of --after"),
    ("--after before.json after.json", 2, "both sides of --after"),
    ("before.json before.json after.json", 2, "both sides of --after"),
    ("before.json longer.json --after -- before.json", 0,
     "no file after the change is of that scene"),
])
def test_the_files_of_a_side_are_checked(results, arguments, status, message):
    assert message in results.call("diff", *arguments.split(), status=status).stderr


def test_frames_narrow_the_comparison(profiler):
    profiler.cook("-c vertices", "8 fill=10", output="before.json")
    profiler.cook("-c vertices", "8 fill=10 6:fill=10", output="after.json")
    gate = ["diff", "before.json", "after.json", "-c", "vertices", "--fail-above", 0, "--frames"]
    profiler.call(*gate, "0-5")
    assert "+50.00%  FAIL" in profiler.call(*gate, "6-", status=1).stdout
    assert "no frames within" in profiler.call(*gate, "8-", status=2).stderr


@pytest.mark.parametrize("flags", [[], ["--frames", "1-2"]])
def test_what_changed_most_is_named(profiler, flags):
    """The programs are made in another order, so their GL names differ."""
    profiler.cook("-c vertices", "3 fill=50 shade=1 calls=2", output="before.json")
    profiler.cook("-c vertices", "3 calls=2 shade=3 fill=49 transform=1", output="after.json")
    found = json.loads(profiler.call("diff", "--json", *flags, "before.json", "after.json").stdout)
    assert [(each["label"], each["before"], each["after"]) for each in found["programs"]] == [
        ("shade", 3, 9), ("fill", 150, 147), ("transform", 0, 3)]
    assert [(each["framebuffer"], each["change"]) for each in found["passes"]] == [(0, 6)]
    assert re.search(r"changed most\n  program \d+ shade +3 +9 +\+200",
                     profiler.call("diff", *flags, "before.json", "after.json").stdout)


def test_a_programs_time_leaves_out_the_start_up(profiler):
    data = profiler.cook("-c gpu_time", "4 fill finish").data
    for name, times in [("before", [900, 10, 10, 10]), ("after", [500, 20, 30, 40])]:
        for row, time in zip(data["rows"], times, strict=True):
            row["values"]["gpu_time"] = time
        (profiler.folder / f"{name}.json").write_text(json.dumps(data))
    found = json.loads(profiler.call("diff", "--json", "before.json", "after.json").stdout)
    for kind in ("programs", "passes"):
        assert [(each["before"], each["after"]) for each in found[kind]] == [(10, 30)]


@pytest.mark.parametrize("flags", [[], ["--frames", "3-"]])
def test_frames_that_every_has_skipped_do_not_make_a_program_cheaper(profiler, flags):
    profiler.cook("-c vertices --every 4 --frames 1-", "11 shade=1", output="before.json")
    profiler.cook("-c vertices", "11 shade=2", output="after.json")
    found = json.loads(profiler.call("diff", "--json", *flags, "before.json", "after.json").stdout)
    assert [(each["before"], each["after"]) for each in found["programs"]] == [(3, 6)]


@pytest.mark.parametrize("forgets", [False, True])
def test_every_records_which_frames_have_rows(profiler, forgets):
    """Of the frames 1, 5 and 9, only one uses the shader. Older files lack `every_from`."""
    data = profiler.cook("-c vertices --every 4 --frames 1-", "11 fill 5:shade").data
    assert data["every_from"] == 1
    if forgets:
        del data["every_from"]
    (profiler.folder / "before.json").write_text(json.dumps(data))
    profiler.cook("-c vertices --frames 1-", "11 fill shade", output="after.json")
    found = json.loads(profiler.call("diff", "--json", "before.json", "after.json").stdout)
    assert [(each["before"], each["after"]) for each in found["programs"]] == [(1, 3)]
