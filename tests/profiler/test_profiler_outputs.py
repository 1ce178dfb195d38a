# SPDX-License-Identifier: MIT
"""The summary, .csv, .json and .trace.json."""

import collections
import json
import math
import os
import re

import pytest

from support.profiling import SUBJECT, read_csv


def test_the_summary_leads_to_the_costliest_draw(profiler):
    text = profiler.call("run", SUBJECT, "passes", 5, device="hsw").stdout
    assert "(simulated)" in text.splitlines()[0]
    assert re.search(r"p50 .* p90 .* p99 .* max ", text)
    assert "scene/lake" in text.split("Costliest passes")[1].splitlines()[2]
    costliest = text.split("Costliest draws")[1].splitlines()[2]
    assert "glDrawArraysInstanced  scene/lake: water" in costliest
    assert "Likely bottleneck" in text


def test_csv_and_json_hold_the_same(profiler):
    result = profiler.run("-c vertices,gpu_time,EuActive -o out.CSV", "passes", 2, device="hsw")
    rows = read_csv(profiler.folder / "out.CSV")
    assert (result.data["format"], result.data["version"]) == ("crocus-perf-profile", 1)
    assert "HSW" in result.data["device"] and "Mesa 25.0.7" in result.data["driver"]
    assert rows[0]["origins"] == "vertices=counted; gpu_time=modelled; EuActive=modelled"
    assert rows[0]["units"] == "vertices=vertices; gpu_time=ns; EuActive=percent"

    for line, row in zip(rows, result.rows, strict=True):
        values = row.pop("values")
        del row["inputs"]
        assert {name: line[name] for name in row} == {
            name: "" if cell is None else str(cell) for name, cell in row.items()}
        assert {name: float(line[name]) for name in values} == pytest.approx(values, rel=1e-7)
        assert (line["device"], line["driver"], line["simulated"]) == (
            result.data["device"], result.data["driver"], "true")


def test_frames_and_percentiles_follow_from_the_rows(profiler):
    result = profiler.run("-c gpu_time,gpu_cycles,EuActive,fragments,fragments_per_primitive",
                          "passes", 20, device="hsw")
    frame = result.data["frames"][3]["values"]
    draws = [row["values"] for row in result.rows if row["frame"] == 3]
    assert frame["gpu_time"] == sum(draw["gpu_time"] for draw in draws)
    assert frame["EuActive"] == pytest.approx(
        sum(draw["EuActive"] * draw["gpu_cycles"] for draw in draws) / frame["gpu_cycles"], 1e-4)
    assert frame["fragments_per_primitive"] == pytest.approx(frame["fragments"] / 5)

    times = sorted(frame["frame_time_ns"] for frame in result.data["frames"])
    assert result.data["summary"]["frame_time_ns"] == {
        "p50": times[9], "p90": times[17], "p99": times[19], "max": times[19]}


def test_labels_stay_text_in_a_spreadsheet_and_a_terminal(profiler):
    labels = ["=1+1", "+SUM(A1)", "-2", "@x", " =3", 'a,"b"\nc', "naïve 水", "\033[2Jred"]
    profiler.call("run", "-o", "out.csv", "-o", "out.txt", SUBJECT, "labelled", *labels,
                  os.fsdecode(b"caf\xe9"), "x" * 255)
    expected = ["'" + label for label in labels[:5]] + labels[5:] + ["caf\ufffd", "x" * 255]
    rows = read_csv(profiler.folder / "out.csv")
    assert [row["label"] for row in rows] == [row["group"] for row in rows] == expected

    summary = (profiler.folder / "out.txt").read_text("utf-8")
    assert "[2Jred" in summary and "\033" not in summary


def test_the_trace_has_slices_and_counter_tracks(profiler):
    result = profiler.run("-c gpu_time,vertices -o out.trace.json", "passes", 3, device="hsw")
    events = json.loads((profiler.folder / "out.trace.json").read_text())["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    assert "(simulated)" in names[0]

    tracks = collections.defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            tracks[names[event["tid"]]].append(event)
    assert {name: len(slices) for name, slices in tracks.items()} == {
        "CPU frames": 3, "GPU frames": 3, "GPU passes": 6, "GPU draws": 15}
    assert [round(each["dur"] * 1000) for each in tracks["GPU draws"]] == result.column("gpu_time")
    assert tracks["GPU draws"][2]["name"] == "water"
    assert tracks["GPU passes"][0]["name"] == "shadow map"

    # Perfetto drops slices that overlap on a track.
    for slices in tracks.values():
        for earlier, later in zip(slices, slices[1:]):
            assert math.floor((earlier["ts"] + earlier["dur"]) * 1000) <= round(later["ts"] * 1000)

    # A counter has each draw's value while that runs, and is 0 from its end to the next one.
    steps = [(round(event["ts"] * 1000), event["args"]["vertices"]) for event in events
             if event["ph"] == "C" and event["name"] == "vertices"]
    assert steps == sorted(steps, key=lambda step: step[0])
    expected = {}
    for draw, vertices in zip(tracks["GPU draws"], result.column("vertices")):
        expected[round(draw["ts"] * 1000)] = vertices
        expected[round((draw["ts"] + draw["dur"]) * 1000)] = 0
    assert {time: [value for at, value in steps if at <= time][-1] for time in expected} == expected
    assert {time for time, _ in steps} <= set(expected)


def test_a_run_without_rows_still_writes_valid_files(profiler):
    result = profiler.result("run", *"-o out.csv -o out.trace.json -o out.txt true".split(),
                             status=1)
    assert result.rows == [] == read_csv(profiler.folder / "out.csv")
    assert json.loads((profiler.folder / "out.trace.json").read_text())["traceEvents"] == []
