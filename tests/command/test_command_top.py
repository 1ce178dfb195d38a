# SPDX-License-Identifier: MIT
"""crocus-perf top, piped and on a terminal."""

import json
import os
import pty
import signal
import subprocess
import termios

import pytest
from support import sim_log
from support.command import TIMEOUT_S, arguments, environment, error, run, under_load


@pytest.mark.parametrize("device", ["hsw", "bdw", "chv", "skl", "icl", "tgl"])
def test_piped_it_prints_plain_lines(device, tmp_path):
    variables = under_load(device, tmp_path / "log")
    printed = run(None, "top", "-i", "50ms", "-n", 6, env=variables).stdout
    title, heads, *lines = printed.splitlines()
    rows = [dict(zip(heads.split(), line.split(), strict=True)) for line in lines]

    assert "simulated" in title and "\x1b" not in printed and len(rows) == 6
    max_hz = sim_log.Log(tmp_path / "log").description["max_mhz"] * 10**6
    for number, row in enumerate(rows, 1):
        end_ms = round(1000 * float(row["end_s"]))
        assert row["status"] == "exact" and 0 <= end_ms - 50 * number <= 3
        assert int(row["AvgGpuCoreFrequency"]) == pytest.approx(max_hz, 1e-5)
    assert any(int(row["memory_read_bytes/s"]) for row in rows)


def test_json_has_the_chosen_counters():
    printed = run("hsw", "top", "-c", "GPU_CYCLES, EU Active", "-i0.02", "-n2", "--json").stdout
    first, second = map(json.loads, printed.splitlines())
    assert list(first["values"]) == ["gpu_cycles", "EuActive"] and first["simulated"]
    assert first["values"]["gpu_cycles"] == pytest.approx(1.2 * first["duration_ns"], abs=100)
    assert second["start_ns"] == first["duration_ns"]


def test_a_lost_sample_shows_no_numbers():
    variables = environment("lose_after=1500ms,lose_for=200ms")
    lines = run("hsw", "top", "-c", "gpu_cycles", "-n", 2, env=variables).stdout.splitlines()
    assert ["-", "reports-lost"] in [line.split()[1:] for line in lines]


@pytest.mark.parametrize("words, options, cause", [
    ("-c EuActiv", "", "nearest: EuActive"),
    ("-c GpuBusy,vertices", "", "vertices belongs to one context"),
    ("-c SamplersBusy,EuTypedReads0", "", "does not supply EuTypedReads0"),
    ("", "paranoid=1,add_set=all", "perf_stream_paranoid=0"),
    ("", "oa_held=1", "another process"),
    ("", "mute=1", "no reports"),
    ("-i 1ms", "max_sample_rate=1000", "oa_max_sample_rate"),
])
def test_a_refusal_names_its_cause(words, options, cause):
    assert cause in error("hsw", "top", *words.split(), env=environment(options))


@pytest.mark.parametrize("ending", ["q", "SIGINT"])
def test_on_a_terminal_it_is_live_and_leaves_it_as_it_was(ending):
    ours, theirs = pty.openpty()
    before = termios.tcgetattr(theirs)
    words = ["timeout", "--foreground", str(TIMEOUT_S), *arguments("hsw", "top", "-i", "0.05")]
    with subprocess.Popen(words, stdin=theirs, stdout=theirs, env=environment(TERM="xterm")) as top:
        os.close(theirs)
        shown = b""
        while b"memory_write_bytes" not in shown:
            shown += os.read(ours, 4096)
        assert b"\x1b[?1049h" in shown and b"simulated" in shown and b"1.2 GHz" in shown

        os.write(ours, b"q") if ending == "q" else top.send_signal(signal.SIGINT)
        while b"\x1b[?1049l" not in shown:
            shown += os.read(ours, 4096)
        assert top.wait() == 0
    assert termios.tcgetattr(ours) == before
    os.close(ours)
