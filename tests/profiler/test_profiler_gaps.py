# SPDX-License-Identifier: MIT
"""What a profile lacks, it says: values, counters, and rows that were damaged."""

import random
import re
import shutil
import struct

from support.profiling import LONGER_THAN_THE_CONTEXT_CLOCK, RECIPE, record_trace


def test_a_row_without_a_time_is_no_zero(profiler):
    result = profiler.cook("-o out.txt", "3 fill finish 2:shade", device="skl",
                           CROCUS_SIM_OPTIONS=LONGER_THAN_THE_CONTEXT_CLOCK)
    summary = result.summary
    assert [(each["label"], each["missing_rows"], each["total"] is None, each["share"] is None)
            for each in summary["costliest_programs"]] == [
        ("fill", 0, False, False), ("shade", 1, True, True)]
    assert [frame["untimed_rows"] for frame in result.frames] == [0, 0, 1]
    assert (summary["missing_rows"], summary["missing_frames"]["gpu_time"]) == (1, 1)
    assert "missing in 1 of the judged frames" in " ".join(summary["verdict"]["figures"])

    text = (profiler.folder / "out.txt").read_text()
    assert "(no value in 1 of 3 frames)" in text and "leave out 1 of 4 rows" in text
    line = next(line for line in text.splitlines() if "shade  (no value in 1 of 1 row)" in line)
    assert "0%" not in line and "0 ns" not in line
    assert profiler.report("", "result.json").summary == summary


def test_what_was_left_out_stays_in_the_profile(profiler):
    result = profiler.cook("--every 3 -c vertices,SamplerTexels,L3Misses,EuTypedReads0",
                           "4 fill finish", device="hsw")
    again = profiler.report("-o out.txt", "result.json")
    assert again.data["every"] == 3 and "--every 3" in again.data["notes"][0]
    assert "EuTypedReads0" in again.data["warnings"][0] in result.process.stderr
    assert "--every 3" in (profiler.folder / "out.txt").read_text()


def test_a_run_that_measured_nothing_fails(profiler):
    result = profiler.result("run", "true", status=1)
    assert (result.data["complete"], result.data["exit_status"]) == (False, 0)
    assert "nothing was measured" in result.data["problems"][0]
    profiler.call("run", "sh", "-c", "exit 7", status=7)


def test_damaged_rows_never_pass_for_whole(profiler):
    (profiler.folder / "full.csv").symlink_to("/dev/full")
    process = profiler.call("run", "-o", "full.csv", RECIPE, 6, "fill=3", "worker", status=1)
    folder = re.search(r"crocus-perf report (\S+) -o FILE", process.stderr)[1]
    whole = profiler.report("", folder).data
    assert whole["complete"]

    chance = random.Random(1)
    files = sorted(path for path in profiler.temporary.rglob("*") if path.name.isdigit())
    assert len(files) == 2
    for _ in range(60):
        path = chance.choice(files)
        good = path.read_bytes()
        at = chance.randrange(len(good.rstrip(b"\0")))
        path.write_bytes(chance.choice([
            good[:at],
            good[:at] + bytes(len(good) - at),
            good[:at] + bytes([good[at] ^ 1 << chance.randrange(8)]) + good[at + 1:],
            good[:at] + good[at + 64:],
        ]))
        damaged = profiler.report("", folder).data
        path.write_bytes(good)

        assert not damaged["complete"] and "damaged" in damaged["problems"][0]
        assert {frame["values"]["vertices"] for frame in damaged["frames"]} <= {12, 9, 3, None}
    for spool in profiler.temporary.glob("crocus-perf-*"):
        shutil.rmtree(spool)


def test_a_trace_that_is_cut_between_chunks_is_incomplete(profiler, tmp_path):
    whole = record_trace(tmp_path / "whole.trace", "frames", 60, 1000, 3).read_bytes()
    first_end = 6 + struct.unpack_from("<I", whole, 2)[0]
    assert first_end < len(whole)
    (tmp_path / "cut.trace").write_bytes(whole[:first_end])

    result = profiler.replay("--per frame -c vertices", tmp_path / "cut.trace", status=1)
    assert not result.data["complete"] and "cut short" in result.data["problems"][0]
    assert profiler.replay("--per frame --frames 0-1", tmp_path / "cut.trace").data["complete"]
