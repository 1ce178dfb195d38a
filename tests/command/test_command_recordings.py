# SPDX-License-Identifier: MIT
"""record and report, beside IGT's recorder and reader."""

import json
import re
import resource
import signal
import subprocess
import time

import pytest
from support import exact_metrics, recordings, sim_log, true_values
from support.command import TIMEOUT_S, arguments, environment, error, run, run_json, under_load
from support.recordings import (BUFFER_LOST, CORRELATION, REPORT_LOST, SAMPLE, correlation, head,
                                record, sample)

# docs/counters.md: dropped or renamed.
HASWELL_CORRECTIONS = {"LlcAccesses", "LlcHits", "LlcGpuThroughput", "GpuClocks"}
SETS = [(platform, symbol) for platform in ("hsw", "bdw", "chv", "kbl", "icl", "tgl")
        for symbol in exact_metrics.load(platform)]
SETS += [(device, "RenderBasic") for device in ("skl", "glk", "adl")]


def read_with_igt(path, *options):
    return subprocess.run(["i915-perf-reader", "-c", "all", *options, path], check=True,
                          capture_output=True, text=True, timeout=TIMEOUT_S).stdout


def igt_values(text):
    lines = re.findall(r"^   (\w+): (\S+)", text.split("Time: CPU")[0], re.M)
    return {symbol: json.loads(value) for symbol, value in lines}


def assert_agrees_with_igt(ours, theirs, counters):
    """But for the corrections, and for the range that IGT's arithmetic leaves."""
    for symbol, value in theirs.items():
        counter = counters.get(symbol)
        if symbol in HASWELL_CORRECTIONS and not counter:
            continue
        if symbol not in ours:
            assert "PERFCNT" in counter.equation and value == 0
        elif counter.units == "percent":
            assert ours[symbol] == pytest.approx(min(max(value, 0), 100), abs=1e-6), symbol
        elif isinstance(value, float):
            assert ours[symbol] == pytest.approx(value, abs=1e-6), symbol
        elif value >= 2**63 and "USUB" in counter.equation:
            assert ours[symbol] == 0, symbol
        else:
            assert ours[symbol] == value, symbol
    assert set(ours) - set(theirs) <= {"GpuCoreClocks"}


def assert_is_the_sum_of_its_reports(path, log):
    report = run_json(None, "report", path)
    totals = recordings.totals(path.read_bytes(), log.description["verx10"] >= 80)
    offered = log.metric_sets[report["set"]].offered(log.device)
    expected = {counter.symbol: counter.value(totals, log.device) for counter in offered
                if "PERFCNT" not in counter.equation}
    assert report["status"] == "exact" and list(report["values"]) == list(expected)
    assert all(map(true_values.agrees, report["values"].values(), expected.values()))
    assert any(totals["a"])
    return report


@pytest.mark.parametrize("platform, symbol", SETS)
def test_igt_reads_our_recording_and_agrees_on_every_counter(platform, symbol, tmp_path):
    path = tmp_path / "ours"
    run(None, "record", "-s", symbol.lower(), "-d", "0.02", "-p", "3ms", "-o", path,
        env=under_load(platform, tmp_path / "log"))
    counters = exact_metrics.load(platform)[symbol].counters

    printed = read_with_igt(path, "--reports")
    assert f"Metric used : {symbol} " in printed and "WARNING" not in printed
    steps = [igt_values(text) for text in re.split(r" report\d+ = ", printed)[1:]]
    rows = run(None, "report", "--interval", "1ns", "--json", path).stdout.splitlines()

    # Two reports can fall into one tick. One row of ours then holds two of IGT's steps.
    pairs = [(before, step) for before, step in zip([None, *steps], steps) if step["GpuTime"]]
    assert len(pairs) == len(rows) > 2
    for (before, step), row in zip(pairs, rows):
        values = json.loads(row)["values"]
        if before is None or before["GpuTime"]:
            assert_agrees_with_igt(values, step, counters)
        else:
            assert values["GpuTime"] == step["GpuTime"]


@pytest.mark.parametrize("device", ["hsw-gt3", "bdw-gt3", "chv", "skl", "icl", "tgl"])
def test_report_adds_up_our_recording(device, tmp_path):
    path = tmp_path / "ours"
    variables = under_load(device, tmp_path / "log")
    summary = run_json(None, "record", "-d", "0.3", "-o", path, env=variables)
    report = assert_is_the_sum_of_its_reports(path, sim_log.Log(tmp_path / "log"))
    assert report["duration_ns"] > 0.29e9 and report["device"] == summary["device"]
    assert (summary["reports"], summary["bytes"]) == (report["reports"], path.stat().st_size)
    assert "simulated" in run(None, "report", path).stdout


def interrupt_once_it_has_reports(command, path, variables, signal_number=signal.SIGINT):
    with subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL) as recorder:
        deadline = time.monotonic() + TIMEOUT_S
        while not (path.exists() and path.stat().st_size > 20_000):
            assert recorder.poll() is None and time.monotonic() < deadline
            time.sleep(0.01)
        recorder.send_signal(signal_number)
        assert recorder.wait(TIMEOUT_S) == 0


@pytest.mark.parametrize("device", ["hsw", "bdw", "chv", "skl", "icl", "tgl"])
def test_report_adds_up_igts_recording(device, tmp_path):
    path = tmp_path / "theirs"
    interrupt_once_it_has_reports(["i915-perf-recorder", "-m", "RenderBasic", "-o", path], path,
                                  under_load(device, tmp_path / "log"))
    assert_is_the_sum_of_its_reports(path, sim_log.Log(tmp_path / "log"))


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_recording_is_valid(signal_number, tmp_path):
    path = tmp_path / "ours"
    interrupt_once_it_has_reports(arguments("hsw", "record", "-o", path), path,
                                  environment("newest_waits=1"), signal_number)
    assert list(recordings.records(path.read_bytes()))[-1][0] == CORRELATION
    assert f"Reports: {run_json(None, 'report', path)['reports']}\n" in read_with_igt(path)


@pytest.mark.parametrize("options, status", [
    ("lose_every=5", "exact"), ("malformed=oversize", "exact"), ("eintr_every=2", "exact"),
    ("wrap_lead=400ms,timestamp=wrap36", "exact"), ("speed=50", "exact"),
    ("lose_after=400ms,lose_for=150ms,restart_zeroes=1", "reports lost"),
])
def test_a_troubled_stream_gives_true_values(options, status, tmp_path):
    run("hsw", "record", "-d0.7", "-p10ms", "-o", tmp_path / "ours", env=environment(options))
    report = run_json(None, "report", "-c", "gpu_cycles", tmp_path / "ours")
    assert report["status"] == status
    assert report["values"]["gpu_cycles"] == pytest.approx(1.2 * report["duration_ns"], abs=200)


def test_a_long_period_is_shortened_before_counters_can_wrap(tmp_path):
    summary = run_json("hsw-gt3", "record", "-d", "1us", "-p", "10", "-o", tmp_path / "ours")
    assert summary["period_ns"] * 1.3 * 2 * 40 < 2**32 and summary["reports"] >= 2


@pytest.mark.parametrize("options, cause", [("oa_held=1", "another process"),
                                            ("paranoid=1", "permission")])
def test_a_refusal_leaves_an_earlier_recording_alone(options, cause, tmp_path):
    path = tmp_path / "earlier"
    path.write_text("precious")
    assert cause in error("hsw", "record", "-o", path, env=environment(options))
    assert path.read_text() == "precious"


@pytest.mark.parametrize("path, options, cause", [
    ("/dev/full", "", "No space left"), ("/dev/null", "mute=1", "no reports")])
def test_a_recording_that_fails_says_so(path, options, cause):
    assert cause in run("hsw", "record", "-d", "0.01", "-o", path, env=environment(options),
                        status=1).stderr


def test_record_can_be_piped_into_report():
    recording = subprocess.check_output(arguments("chv", "record", "-d", "0.05", "-o", "-"))
    report = subprocess.check_output(arguments(None, "report", "--json", "-"), input=recording)
    samples = sum(kind == SAMPLE for kind, _ in recordings.records(recording))
    assert json.loads(report)["reports"] == samples > 1


def report_on(data, tmp_path, status=0):
    """A0's total, the report's status, and the messages."""
    (tmp_path / "file").write_bytes(data)
    process = run(None, "report", "-c", "A0", "--json", tmp_path / "file", status=status)
    report = json.loads(process.stdout or "{}")
    if report:
        is_bad = "cut short" in process.stderr or "damaged" in process.stderr
        assert report["whole_file"] is not is_bad
    return report.get("values", {}).get("A0"), report.get("status"), process.stderr


@pytest.mark.parametrize("between, step_ticks, expected", [
    (record(REPORT_LOST), 1000, (70, "exact")),
    (record(0x10009, bytes(8)), 1000, (70, "exact")),
    (record(BUFFER_LOST), 1000, (30, "reports lost")),
    (b"", 2_000_000, (30, "reports lost")),
    (correlation(2000) + correlation(2**32), 2**32 + 1000, (30, "reports lost")),
], ids=["lost report", "later record type", "overflow", "silence", "silence of a whole wrap"])
def test_a_gap_is_bridged_only_if_nothing_can_have_wrapped(between, step_ticks, expected, tmp_path):
    data = (head() + sample(100, [-5]) + sample(200, [5]) + between + sample(200 + step_ticks, [45])
            + sample(300 + step_ticks, [65]) + correlation(400 + step_ticks))
    *outcome, messages = report_on(data, tmp_path)
    assert tuple(outcome) == expected and ("warning" in messages) == (expected[1] != "exact")


WHOLE = head() + b"".join(sample(100 * n, [10 * n]) for n in range(1, 5)) + correlation(900)


@pytest.mark.parametrize("data, total, cause", [
    (WHOLE[:-1], 30, "cut short"),
    (WHOLE[:-24], 30, "cut short"),
    (WHOLE[:-30], 20, f"cut short, within the record at byte {len(WHOLE) - 24 - 264}"),
    (WHOLE + bytes(4096), 30, f"damaged at byte {len(WHOLE)}"),
    (WHOLE + WHOLE, 30, f"damaged at byte {len(WHOLE)}"),
    (WHOLE[:-24] + record(SAMPLE, bytes(128)) + correlation(900), 30, "damaged"),
    (WHOLE[:360], None, "cut short"),
    (WHOLE[:3], None, "cut short"),
    (b"", None, "empty"),
    (b"\x89PNG\r\n\x1a\n" + WHOLE, None, "not an i915-perf recording"),
    (head() + sample(100) + correlation(900), None, "measures nothing"),
    (WHOLE.replace(recordings.version(), recordings.version(2), 1), None, "version 2"),
    (WHOLE.replace(recordings.topology(2, 10), recordings.topology(2, 0)), None, "topology"),
    *((WHOLE.replace(recordings.device(), recordings.device(**change)), None, cause)
      for change, cause in [({"pci_id": 0x7D55}, "0x7d55"), ({"pci_id": 0x0162}, "no OA unit"),
                            ({"oa_format": 3}, "format 3"), ({"timestamp_hz": 0}, "0 Hz"),
                            ({"symbol": b"Mine\n\x1b[2J"}, "'Mine??[2J'")]),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_file_gets_one_clear_error_after_what_could_be_read(data, total, cause, tmp_path):
    read, _, messages = report_on(data, tmp_path, status=1)
    assert read == total and cause in messages and messages.count("\n") == 1


def test_report_names_what_it_cannot_read(tmp_path):
    (tmp_path / "file").write_bytes(WHOLE)
    assert "No such file" in error(None, "report", tmp_path / "absent")
    assert "Is a directory" in error(None, "report", tmp_path)
    assert "does not supply EuTypedReads0" in error(None, "report", "-c", "eutypedreads0",
                                                    tmp_path / "file")
    assert "one context" in error(None, "report", "-c", "vertices", tmp_path / "file")
    other = WHOLE.replace(recordings.device(), recordings.device(guid="0" * 36))
    assert "another version" in report_on(other, tmp_path)[2]


def test_a_file_that_shrinks_while_it_is_read_is_an_error(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(head() + b"".join(sample(100 * n) for n in range(1, 5000)))
    with subprocess.Popen(arguments(None, "report", "-i", "1us", path), text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as report:
        # Its lines fill the pipe long before the file's end.
        report.stdout.read(1)
        path.write_bytes(b"")
        assert "became shorter" in report.communicate()[1] and report.returncode == 1


def test_a_file_larger_than_its_memory_is_added_up_across_every_wrap(tmp_path):
    # In each round, time and A0 go once all the way round.
    one_round = b"".join(sample(n << 19, [n << 19]) for n in range(2**13))
    with open(tmp_path / "file", "wb") as file:
        file.writelines([head(), *[one_round] * 64, sample(0), correlation(2**38)])

    limit_B = (tmp_path / "file").stat().st_size // 2
    printed = subprocess.check_output(
        arguments(None, "report", "-c", "A0", "--json", tmp_path / "file"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit_B, limit_B)))
    (tmp_path / "file").unlink()
    report = json.loads(printed)
    assert (report["status"], report["values"]["A0"]) == ("exact", 2**38)
    assert report["duration_ns"] == 80 * 2**38
