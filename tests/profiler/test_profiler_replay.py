# SPDX-License-Identifier: MIT
"""Passes, their merging, and traces that cannot be played."""

import gzip
import os
import pty
import random
import re
import shutil
import struct
import subprocess

import pytest

from support.profiling import LLVMPIPE, record_trace

# In Intel's XML for Haswell, each of the last two is in one set only.
TWO_SETS = "-c vertices,VsThreads,GtiCmdStreamerMemoryReads,Sampler0L2CacheMisses"


@pytest.mark.parametrize("device", [LLVMPIPE, "hsw"])
def test_a_replay_has_the_rows_of_the_program(profiler, passes_trace, device):
    fields = ("frame", "pass", "draw", "call", "label", "group", "vertices", "primitives")
    live = profiler.run("", "passes", 4, device=device)
    replayed = profiler.replay("", passes_trace, device=device)
    assert replayed.columns(*fields) == live.columns(*fields)


def test_merged_columns_equal_those_taken_alone(profiler, passes_trace):
    merged = profiler.replay(TWO_SETS, passes_trace, device="hsw")
    assert merged.data["replay_passes"] == 2 and "pass 2 of 2" in merged.process.stderr
    for name in ("VsThreads", "GtiCmdStreamerMemoryReads", "Sampler0L2CacheMisses"):
        alone = profiler.replay(f"-c {name}", passes_trace, device="hsw")
        assert alone.data["replay_passes"] == 1
        assert merged.column(name) == alone.column(name)
    assert any(merged.column("GtiCmdStreamerMemoryReads"))


def test_threads_of_a_trace_line_up_in_every_pass(profiler, tmp_path):
    result = profiler.replay(TWO_SETS, record_trace(tmp_path / "t.trace", "threads"), device="hsw")
    assert sorted(result.column("vertices")) == [3] * 20 + [6] * 20 + [9] * 20
    assert set(result.column("status")) == {"exact"}


def test_the_players_echo_of_the_trace_is_not_shown(profiler, passes_trace):
    lines = profiler.replay(TWO_SETS, passes_trace, device="hsw").process.stderr.splitlines()
    assert [line for line in lines if not line.startswith(("pass ", "crocus-perf: "))] == []


def test_a_trace_that_is_cut_short_gives_its_rows_and_an_error(profiler, tmp_path):
    whole = record_trace(tmp_path / "whole.trace", "frames", 400, 2, 3).read_bytes()
    (tmp_path / "cut.trace").write_bytes(whole[:-1000])

    run = profiler.call("replay", "-c", "vertices", "-o", tmp_path / "cut.csv",
                        tmp_path / "cut.trace", status=1)

    assert "cut.trace is cut short" in run.stderr
    assert 1 < len((tmp_path / "cut.csv").read_text().splitlines()) < 800


def test_frames_end_each_pass_early(profiler, passes_trace):
    result = profiler.replay(f"{TWO_SETS} --frames 1-2 --per frame", passes_trace, device="hsw")
    assert result.columns("frame", "vertices", "status") == [(1, 15, "exact"), (2, 15, "exact")]


@pytest.mark.parametrize("second, statuses", [
    ((2, 1, 9), ["passes disagree"] * 2),
    ((1, 1, 6), ["exact", "passes disagree"]),
])
def test_passes_that_draw_differently_are_flagged(profiler, tmp_path, second, statuses):
    """A player that swaps the trace after its first pass stands for one that is not repeatable."""
    trace = record_trace(tmp_path / "first.trace", "frames", 2, 1, 6)
    other = record_trace(tmp_path / "second.trace", "frames", *second)
    player = tmp_path / "eglretrace"
    player.write_text(f"#!/bin/sh\n{shutil.which('eglretrace')} \"$@\" && cp '{other}' '{trace}'\n")
    player.chmod(0o755)

    result = profiler.replay(TWO_SETS.replace("vertices,", ""), trace, device="hsw",
                             PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert result.column("status") == statuses
    assert "disagree on vertex counts" in result.process.stderr


def test_a_terminal_gets_a_bar_that_is_redrawn(profiler, passes_trace):
    ours, theirs = pty.openpty()
    subprocess.run(**profiler.invocation("replay", "-o", "out.csv", passes_trace), stderr=theirs,
                   check=True)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert f"pass 1 of 1 [{'#' * 30}] 100%\r\033[K" in shown


def test_a_trace_under_an_awkward_name(profiler, passes_trace):
    name = '-my "best" tracé.trace'
    shutil.copy(passes_trace, profiler.folder / name)
    assert len(profiler.result("replay", "--", name).rows) == 20


@pytest.mark.parametrize("content, message", [
    (None, "No such file"), (b"", "not an apitrace file"),
    (b"frame,pass\n" * 9, "not an apitrace file"),
])
def test_what_is_no_trace_is_refused(profiler, content, message):
    if content is not None:
        (profiler.folder / "bad.trace").write_bytes(content)
    assert message in profiler.call("replay", "-o", "out.csv", "bad.trace", status=1).stderr
    assert not (profiler.folder / "out.csv").exists()


def test_without_apitrace_the_package_is_named(profiler, passes_trace):
    process = profiler.call("replay", passes_trace, PATH="/nowhere", status=1)
    assert "package apitrace" in process.stderr


def numbered_draws(trace):
    dump = subprocess.run(["apitrace", "dump", "--multiline=no", trace], capture_output=True,
                          text=True, check=True).stdout
    draws = re.findall(r"^(\d+) (glClear|glDrawArrays\w*|glDispatchCompute)\(", dump, re.MULTILINE)
    return [(int(number), call) for number, call in draws]


@pytest.mark.parametrize("compression", ["--zlib", "--brotli=1"])
def test_a_repacked_trace_has_its_call_numbers(profiler, passes_trace, compression):
    trace = profiler.folder / "repacked.trace"
    subprocess.run(["apitrace", "repack", compression, passes_trace, trace], check=True)
    assert profiler.replay("", trace).columns("call_number", "call") == numbered_draws(passes_trace)


def test_a_trace_with_backtraces_has_its_call_numbers(profiler, monkeypatch):
    monkeypatch.setenv("APITRACE_BACKTRACE", "glDraw*")
    trace = record_trace(profiler.folder / "stacks.trace", "passes", 2)
    assert b"Backtrace" in subprocess.check_output(["apitrace", "dump", trace])
    assert profiler.replay("", trace).columns("call_number", "call") == numbered_draws(trace)


def test_calls_that_overlap_in_threads_keep_their_numbers(profiler):
    trace = record_trace(profiler.folder / "threads.trace", "threads")
    assert sorted(profiler.replay("", trace).columns("call_number", "call")) == sorted(
        numbered_draws(trace))


def as_snappy_trace(data):
    """One chunk of one literal: the size as a varint, the literal's tag and size, its bytes."""
    assert 1 << 7 <= len(data) < 1 << 21
    size = bytes([len(data) & 0x7f | 0x80, len(data) >> 7 & 0x7f | 0x80, len(data) >> 14])
    chunk = size + b"\xfc" + struct.pack("<I", len(data) - 1) + data
    return b"at" + struct.pack("<I", len(chunk)) + chunk


def test_a_damaged_trace_is_read_to_an_end(profiler, passes_trace):
    """With a stand-in for the player, so that only our own reading is judged."""
    player = profiler.folder / "eglretrace"
    player.symlink_to(shutil.which("true"))
    subprocess.run(["apitrace", "repack", "--zlib", passes_trace, profiler.folder / "trace.gz"],
                   check=True)
    whole = gzip.decompress((profiler.folder / "trace.gz").read_bytes())

    chance = random.Random(1)
    for _ in range(20):
        data = bytearray(whole)
        at = chance.randrange(1, len(data))
        data[at:at + 99] = chance.choice([b"\xff" * 99, b"\x0b\x01" * 99, chance.randbytes(99)])
        (profiler.folder / "bad.trace").write_bytes(as_snappy_trace(data))
        assert "made no GL context" in profiler.call(
            "replay", "bad.trace", status=1, PATH=profiler.folder).stderr
