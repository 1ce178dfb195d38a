# SPDX-License-Identifier: MIT
"""The page says what to change, and what a figure leaves out."""

import json

import pytest
from selenium.webdriver import Keys

from support.profiling import SUBJECT

MS = 1_000_000


def advice_in(path):
    return json.loads(path.with_suffix(".json").read_text())["advice"]


def test_a_frame_says_which_side_was_slow_and_what_to_change(page, planted):
    causes = advice_in(planted)["causes"]
    page.open(planted)
    for frame, side, cause in [(0, "GPU", "gpu"), (40, "CPU", "program"), (70, "CPU", "compile")]:
        page.go(f"view=frame&id={frame}")
        assert page.facts("frame")["Held back by"] == side
        assert page.texts("#advice p")[0] == causes[cause]
    page.go("view=frame&id=10")
    assert page.text("#reason") in advice_in(planted)["bottlenecks"].values()


def test_a_replay_keeps_the_advice_on_its_cause_and_explains_its_figures(page, planted, edited):
    def as_replay(data):
        data["replay_passes"] = 1
        data["frames"][70]["cause_ns"]["gpu"] = 100 * MS
        data["frames"][70].update(rank_ns=1000 * MS, frame_time_ns=1200 * MS)
        data["frames"][70]["time_ns"]["profiler"] = 50 * MS
        data["frames"][71]["cause_ns"].update(gpu=0, unknown=10 * MS)
        data["frames"][71]["cause"] = "unknown"
        data["frames"][72]["cause_ns"]["gpu"] = 850 * MS

    causes = advice_in(planted)["causes"]
    page.open(edited(as_replay), "frames=70")
    assert page.texts("#advice p")[0] == causes["compile"]
    assert "counts as a whole" not in page.text("#verdict")
    page.go("frames=71")
    assert page.texts("#advice p")[0] == causes["unknown"]

    page.go("frames=70-72")
    assert page.text("#cause") == "compile"
    assert page.texts("#verdict .legend .chip")[0] == "gpu 51.1%"
    assert "counts as a whole" in page.text("#verdict .figures")
    assert page.table("slowest")[0]["net"] == 1000 * MS and "replaying" in page.text("#slowest")
    page.point_at(70, range(70, 73)).perform()
    assert page.text("#frame-times .reading").startswith("Frame 70: 1 s ")


def test_a_range_names_a_draw_after_its_own_rows(page, edited):
    def grow_one_draw(data):
        row = next(row for row in data["rows"] if (row["frame"], row["label"]) == (80, "water"))
        row["named_vertices"] = 7
        row["values"]["gpu_time"] *= 2

    page.open(edited(grow_one_draw))
    for frames, vertices in [("", 7), ("0-79", 6), ("80-", 7)]:
        page.go(f"view=overview&frames={frames}")
        assert page.column("by-draw", "draw")[0].startswith(f"water · {vertices} vertices")


def test_means_and_worst_frames_follow_from_the_rows_and_gaps_are_marked(profiler, page, edited):
    def set_costs(data):
        for row in data["rows"]:
            if row["label"] == "depth":
                row["values"]["gpu_time"] = 120 if row["frame"] == 9 else 10
            if row["label"] == "cull" or (row["label"], row["frame"]) == ("water", 3):
                row.update(status="disjoint")
                row["values"]["gpu_time"] = None
        next(row for row in data["rows"]
             if (row["label"], row["frame"]) == ("depth", 5))["values"]["gpu_time"] = 150
        data["frames"][3]["values"]["gpu_time"] = None

    path = edited(set_costs)
    page.open(path)
    shown = {row["program"]: row for row in page.table("by-program")}
    assert [shown["cull"][column] for column in ("total", "share", "worst")] == [None, None, ""]
    assert page.texts("#by-program td .badge") == ["1 missing", "90 missing"]
    assert page.texts("#percentiles .badge") == ["1 missing"]
    assert "missing in 1 frame" in page.texts(".graph .reading")[0]
    assert any(page.painted(".graph", "--missing"))

    page.follow("by-program", "depth")
    total = 88 * 20 + 160 + 240
    assert (shown["depth"]["total"], page.facts("cost")["Worst frame"]) == (total, "9")
    assert page.facts("cost")["Mean for a frame"] == f"{total // 90} ns"

    for expected in profiler.report("", "edited.json").summary["costliest_programs"]:
        page.go(f"view=program&id={expected['id']}")
        mean = page.script("return document.querySelectorAll('#cost dd')[3].firstChild.value")
        assert (float(mean) if mean else None) == pytest.approx(expected["mean"])
        assert page.facts("cost").get("Worst frame", "None") == str(expected["worst_frame"])


def test_cautions_stand_above_every_view(page, edited):
    said = {"warnings": ["One."], "known_faults": ["Two."], "notes": ["Three."]}
    page.open(edited(lambda data: data.update(said)), "view=run")
    assert page.find("#cautions").text.split() == ["One.", "Two.", "Three."]


def test_a_skipped_frame_and_a_shader_without_a_size_say_why(profiler, page):
    profiler.call("run", "--every", 2, "--no-sources", "-o", "out.html", SUBJECT, "passes", 3)
    page.open(profiler.folder / "out.html", "view=frame&id=1")
    assert "--every" in page.text("#skipped")
    page.go("view=timeline&frames=1")
    page.tab_to(".lanes")
    page.press(Keys.DOWN * 3)
    assert page.text("#timeline .reading").startswith("Context 0 · Frame 1, measured whole")
    page.go("view=frame&id=2")
    assert not page.texts("#skipped") and len(page.table("rows")) == 5
    page.go("view=program&id=0")
    assert "reported no statistics" in page.text("#shaders")
    assert "--no-sources" in page.text("#sources") and "--every" in page.text("#cautions")
