# SPDX-License-Identifier: MIT
"""The short cuts for draws that follow each other at once change no result."""

import pytest

from support.profiling import SUBJECT

PROGRAM = SUBJECT.with_name("close_draws")


def test_each_draw_has_the_state_that_it_ran_with(profiler):
    result = profiler.result("run", "-c", "gpu_time", PROGRAM, "state", device="hsw")

    def describe(row):
        state = result.data["states"][row["state"]]
        return row["label"], row["pass"], state["viewport"][2], bool(state["blending"])

    assert [describe(row) for row in result.rows if row["call"] == "glDrawArrays"] == 40 * [
        ("first", 0, 8, False), ("second", 0, 8, False), ("second", 0, 8, False),
        ("second", 0, 4, False), ("second", 0, 4, True), ("second", 0, 8, False),
        ("second", 1, 8, False), ("first", 1, 8, False)]


def test_a_frame_without_rows_for_its_draws_still_has_their_number_and_times(profiler):
    result = profiler.result("run", "--per", "frame", "-c", "vertices", PROGRAM, "pauses",
                             device="hsw")
    times = [frame["time_ns"] for frame in result.frames]

    assert [(frame["draws"], frame["values"]["vertices"]) for frame in result.frames] == [
        (600, 1800)] * 40
    assert [sum(each.values()) for each in times] == pytest.approx(
        [frame["frame_time_ns"] for frame in result.frames], abs=1000)
    assert times[20]["program"] >= 19e6 and times[25]["sleep"] >= 10e6
    assert times[30]["compile"] > 0


def test_rows_that_fill_many_chunks_of_the_spool_keep_their_values(profiler):
    """A row is stored as its changes from the last one, and each chunk starts afresh."""
    result = profiler.run("-c vertices", "frames", 2, 3001, 3, device="hsw")
    assert result.columns("frame", "draw", "vertices") == [
        (frame, draw, 3 + 3 * (draw % 4)) for frame in range(2) for draw in range(3001)]
