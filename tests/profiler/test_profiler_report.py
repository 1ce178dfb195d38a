# SPDX-License-Identifier: MIT
"""`report` on a saved profile, and on the rows that a run leaves when it cannot deliver them."""

import gzip
import json
import os
import re
import resource
import shutil
import signal
import stat
import subprocess
import time

import pytest

from support import places
from support.profiling import RECIPE, TIMEOUT_S, Profiler, read_csv

FILES = ["json", "csv", "txt", "trace.json"]
MIXED = "12 clear cull=3 push=1 fill=2 pop worker=4 5:shade=2 8:sleep=50 finish"


def outputs(stem):
    return [word for extension in FILES for word in ("-o", f"{stem}.{extension}")]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    profiler = Profiler(tmp_path_factory.mktemp("saved"))
    profiler.cook("", MIXED, output="saved.json")
    return profiler


@pytest.mark.parametrize("flags, device", [
    ("--explain", "llvmpipe"), ("--per pass", "llvmpipe"), ("--per frame --repeat 2", "llvmpipe"),
    ("--every 3", "llvmpipe"), ("--memory-bandwidth 20", "hsw"),
])
def test_every_output_can_be_made_again(profiler, flags, device):
    profiler.call("run", *flags.split(), *outputs("first"), RECIPE, *MIXED.split(), device=device)
    profiler.call("report", "first.json", *outputs("again"))

    def read(name):
        """A saved number has 15 digits."""
        text = (profiler.folder / name).read_text()
        if "json" not in name:
            return text
        if name.startswith("again"):
            return json.loads(text)
        return json.loads(text, parse_float=lambda digits: pytest.approx(float(digits), 1e-9))

    for extension in FILES:
        assert read(f"again.{extension}") == read(f"first.{extension}"), extension
    assert profiler.call("report", "first.json").stdout == read("first.txt")


def test_a_range_narrows_everything(saved):
    whole = json.loads((saved.folder / "saved.json").read_text())
    part = saved.report("--frames 6-9", "saved.json")
    assert part.frames == whole["frames"][6:10]
    assert part.rows == [row for row in whole["rows"] if 6 <= row["frame"] <= 9]

    times = sorted(frame["frame_time_ns"] for frame in part.frames)
    assert (part.summary["frame_time_ns"]["p50"], part.summary["frames"]) == (times[1], 4)
    assert part.summary["per_frame"]["vertices"] == 6 + 12 + 3 * (0 + 1 + 2 + 0) / 4
    assert "shade" not in [each["label"] for each in part.summary["costliest_programs"]]
    alone = saved.report("--frames 8", "saved.json").summary["verdict"]
    assert alone["cause"] == whole["frames"][8]["cause"]
    assert whole["frames"][8]["time_ns"]["sleep"] > 0


def test_a_released_versions_profile_opens_whole(profiler):
    path = profiler.folder / "old.json"
    path.write_bytes(gzip.decompress(
        (places.ROOT / "tests/released/a60d1fc/profile.json.gz").read_bytes()))
    old = json.loads(path.read_text())
    new = profiler.report("-o out.html -o out.csv -o out.trace.json -o out.txt", path)
    for member in ("command", "device", "driver", "simulated", "per", "contexts", "shaders"):
        assert new.data[member] == old[member]
    assert [{name: row[name] for name in old["rows"][0]} for row in new.rows] == old["rows"]
    assert new.summary["frames"] == len({frame["frame"] for frame in old["frames"]})
    assert {frame["cause"] for frame in new.frames} == {"unknown"}
    assert len(read_csv(profiler.folder / "out.csv")) == len(old["rows"])


def test_an_old_profiles_frames_are_merged(saved):
    """Such a file lists a frame once for each context, and has no causes."""
    data = json.loads((saved.folder / "saved.json").read_text())
    data["frames"] = [
        {"frame": frame, "context": context, "draws": 1, "start_ns": frame, "status": "exact",
         "frame_time_ns": None if context else 1000,
         "values": {metric["name"]: 10 + context for metric in data["metrics"]}}
        for frame in range(3) for context in range(2)]
    data["rows"] = []
    (saved.folder / "old.json").write_text(json.dumps(data))
    per_frame = saved.report("", "old.json").summary["per_frame"]
    assert (per_frame["vertices"], per_frame["cpu_time"]) == (21, 10)


def test_a_file_saved_by_other_tools_or_piped_reads_the_same(saved):
    data = json.loads((saved.folder / "saved.json").read_text())
    (saved.folder / "pretty.txt").write_text(json.dumps(data, indent=2, sort_keys=True),
                                             encoding="utf-8-sig", newline="\r\n")
    summary = saved.call("report", "saved.json").stdout
    assert saved.call("report", "pretty.txt").stdout == summary
    (saved.folder / "reals.json").write_text(json.dumps(json.loads(json.dumps(data),
                                                                   parse_int=float)))
    assert saved.call("report", "reals.json").stdout == summary
    piped = subprocess.run(**saved.invocation("report", "--frames", "0-", "/dev/stdin"),
                           input=json.dumps(data), capture_output=True, check=True)
    assert piped.stdout == summary


@pytest.mark.parametrize("spoil, flags, message", [
    (lambda text: text, "--frames 99-", "no frames within --frames"),
    (lambda text: text[:-100], "", "cut short"),
    (lambda text: "// a note\n" + text, "", "not valid JSON"),
    (lambda text: text.replace('"per": "draw"', '"per": 3'), "", "damaged"),
    (lambda text: text.replace('"equation": null', '"equation": "#9 FDIV"'), "", "damaged"),
    (lambda text: text.replace('{"frame":7,"pass"', '{"pass"'), "", "list of rows"),
])
def test_a_bad_profile_is_named_and_replaces_nothing(saved, spoil, flags, message):
    (saved.folder / "bad.json").write_text(spoil((saved.folder / "saved.json").read_text()))
    (saved.folder / "kept.csv").write_text("kept")
    process = saved.call("report", *flags.split(), "-o", "kept.csv", "bad.json", status=1)
    assert message in process.stderr and "bad.json" in process.stderr
    assert (saved.folder / "kept.csv").read_text() == "kept"


@pytest.mark.parametrize("program", [["true"], [RECIPE, 3]])
def test_a_run_that_measured_nothing_leaves_a_file_alone(profiler, program):
    (profiler.folder / "out.json").write_text("yesterday's")
    assert "left as it was" in profiler.call("run", "-o", "out.json", *program, status=1).stderr
    assert (profiler.folder / "out.json").read_text() == "yesterday's"


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(profiler, mode):
    (profiler.folder / "result.json").touch()
    (profiler.folder / "result.json").chmod(mode)
    assert profiler.cook("", "1 fill").rows
    assert stat.S_IMODE((profiler.folder / "result.json").stat().st_mode) == mode


def recover(profiler, message):
    """Runs the command that the message names, and then removes the rows."""
    folder = re.search(r"crocus-perf report (\S+) -o FILE", message)[1]
    result = profiler.report("-o again.html", folder)
    for spool in profiler.temporary.glob("crocus-perf-*"):
        shutil.rmtree(spool)
    assert not list(profiler.folder.glob(".crocus-perf-*"))
    return result


def test_rows_stay_if_the_disk_is_full(profiler, passes_trace):
    (profiler.folder / "full.csv").symlink_to("/dev/full")
    flags = "--repeat 2 -c vertices,EuActive,EuTypedReads0,L3Misses -o full.csv -o first.json"
    process = profiler.call("replay", *flags.split(), passes_trace, device="hsw", status=1)
    assert "No space left" in process.stderr and process.stderr.count("the rows stay") == 1
    assert recover(profiler, process.stderr).data == json.loads(
        (profiler.folder / "first.json").read_text())


def test_rows_stay_if_the_output_outgrows_the_file_size_limit(profiler):
    process = subprocess.run(
        **profiler.invocation("run", "-o", "out.trace.json", RECIPE, 10, "calls=200"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20)),
        capture_output=True, timeout=TIMEOUT_S)
    assert process.returncode == 1 and "File too large" in process.stderr
    assert len(recover(profiler, process.stderr).rows) == 2000


def test_rows_stay_if_the_command_is_killed(profiler):
    process = subprocess.Popen(
        **profiler.invocation("run", RECIPE, 10, "fill", "finish", "9:ready", "9:sleep=60000"),
        stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True)
    assert process.stdout.readline() == "ready\n"
    os.killpg(process.pid, signal.SIGKILL)

    result = recover(profiler, process.communicate(timeout=TIMEOUT_S)[1])
    assert result.column("frame")[:8] == list(range(8))
    assert not result.data["complete"] and "killed" in result.data["problems"][0]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_writing_and_the_rows_stay(profiler, number):
    """Nobody reads the second file, so the command cannot finish."""
    os.mkfifo(profiler.folder / "stuck.csv")
    process = subprocess.Popen(
        **profiler.invocation("run", "-o", "first.csv", "-o", "stuck.csv", RECIPE, 3, "calls=2"),
        stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    while "wrote first.csv" not in process.stderr.readline():
        assert process.poll() is None
    process.send_signal(number)
    assert process.wait(TIMEOUT_S) == -number
    assert len(recover(profiler, process.stderr.read()).rows) == 6


def test_a_signal_takes_the_draft_along(saved):
    data = json.loads((saved.folder / "saved.json").read_text())
    data["rows"] = data["rows"][:1] * 50000
    (saved.folder / "long.json").write_text(json.dumps(data))
    (saved.folder / "kept.trace.json").write_text("kept")

    process = subprocess.Popen(**saved.invocation("report", "-o", "kept.trace.json", "long.json"))
    while not list(saved.folder.glob(".crocus-perf-*")):
        assert process.poll() is None
        time.sleep(0.005)
    process.terminate()
    assert process.wait(TIMEOUT_S) == -signal.SIGTERM
    assert not list(saved.folder.glob(".crocus-perf-*"))
    assert (saved.folder / "kept.trace.json").read_text() == "kept"


@pytest.mark.parametrize("status", ["preempted", "unverified", "not yet invented"])
def test_any_status_reaches_every_output(saved, status):
    data = json.loads((saved.folder / "saved.json").read_text())
    data["rows"][-1]["status"] = status
    (saved.folder / "flagged.json").write_text(json.dumps(data))
    result = saved.report("-o out.csv -o out.txt -o out.trace.json", "flagged.json")

    assert [frame["status"] for frame in result.frames] == ["exact"] * 11 + [status]
    assert [(each["status"], each["rows"]) for each in result.summary["flagged"]] == [(status, 1)]
    assert read_csv(saved.folder / "out.csv")[-1]["status"] == status
    assert f"Flagged: 1 row  {status}" in (saved.folder / "out.txt").read_text()
    events = json.loads((saved.folder / "out.trace.json").read_text())["traceEvents"]
    assert {event["cat"] for event in events
            if event.get("args", {}).get("status") == status} == {
        "draw", "pass", "frame"}

    process = saved.call("diff", "--json", "saved.json", "again.json")
    assert json.loads(process.stdout)["after"]["flagged_frames"] == {status: 1}
    assert f"again.json has 1 frame with the status '{status}'" in process.stderr


def test_counters_that_gen12_hides_are_null_and_no_pass(profiler):
    flags = "-c vertices,SamplersBusy -o out.csv -o out.txt"
    result = profiler.cook(flags, "4 fill finish", device="tgl",
                           CROCUS_SIM_OPTIONS="oag_reads_refused=1")
    assert result.columns("status", "vertices", "SamplersBusy") == [("unreadable", 3, None)] * 4
    assert {(row["status"], row["SamplersBusy"])
            for row in read_csv(profiler.folder / "out.csv")} == {("unreadable", "")}
    assert "Flagged: 4 rows  unreadable" in (profiler.folder / "out.txt").read_text()

    gate = ["diff", "result.json", "result.json", "--fail-above", 5, "-c"]
    assert "'unreadable'" in profiler.call(*gate, "vertices").stderr
    assert "no value of 'SamplersBusy'" in profiler.call(*gate, "SamplersBusy", status=2).stderr


def member_names(value):
    """Without those of objects whose members are metrics, causes or bottlenecks."""
    if isinstance(value, list):
        return set().union(*map(member_names, value))
    if not isinstance(value, dict):
        return set()
    keyed = {"values", "per_frame", "repeats", "cause_ns", "bottleneck_ns", "causes", "bottlenecks",
             "missing_frames"}
    return set(value) | member_names([value[name] for name in value.keys() - keyed])


def test_every_member_and_column_is_documented(profiler):
    result = profiler.cook("--explain --repeat 2 --memory-bandwidth 9 -o out.csv", MIXED)
    difference = json.loads(profiler.call("diff", "--json", "result.json", "result.json").stdout)
    columns = set(read_csv(profiler.folder / "out.csv")[0]) - set(result.summary["per_frame"])
    documented = re.findall(r"`(\w+)`", (places.ROOT / "docs/profile-files.md").read_text())
    assert (member_names([result.data, difference]) | columns) - set(documented) == set()


def test_a_count_of_one_is_in_the_singular(saved):
    data = json.loads((saved.folder / "saved.json").read_text())
    data["rows"] = [{**data["rows"][-1], "status": "disjoint"}]
    data["frames"] = data["frames"][-1:]
    (saved.folder / "one.json").write_text(json.dumps(data))
    messages = saved.call("report", "-o", "one.txt", "one.json").stderr
    assert "1 row has the status 'disjoint'" in messages and "one.txt: 1 row\n" in messages
    assert "1 frame, 1 row, one per draw" in (saved.folder / "one.txt").read_text()


@pytest.mark.parametrize("words", ["report", "diff saved.json"])
def test_a_compressed_profile_or_a_timeline_is_refused_with_the_cure(saved, words):
    packed = gzip.compress((saved.folder / "saved.json").read_bytes())
    (saved.folder / "packed.json.gz").write_bytes(packed)
    saved.call("report", "-o", "timeline.trace.json", "saved.json")
    status = 1 if words == "report" else 2
    assert "packed.json.gz is compressed; unpack it with 'gunzip" in saved.call(
        *words.split(), "packed.json.gz", status=status).stderr
    assert "timeline.trace.json is a timeline for Perfetto" in saved.call(
        *words.split(), "timeline.trace.json", status=status).stderr


def test_a_csv_row_names_the_gpu_of_its_own_context(saved):
    data = json.loads((saved.folder / "saved.json").read_text())
    number = len(data["contexts"])
    data["contexts"].append({**data["contexts"][0], "context": number, "device": "B",
                             "driver": "2"})
    data["rows"][-1]["context"] = number
    (saved.folder / "two.json").write_text(json.dumps(data))
    saved.call("report", "-o", "two.csv", "two.json")

    *others, last = [(row["device"], row["driver"]) for row in read_csv(saved.folder / "two.csv")]
    assert set(others) == {(data["device"], data["driver"])} and last == ("B", "2")
