# SPDX-License-Identifier: MIT
"""The page equals `crocus-perf report`, and shows every kind of profile."""

import gzip
import json

import pytest

from support import places
from support.profiling import LONGER_THAN_THE_CONTEXT_CLOCK, SUBJECT

SLOW_FRAMES = places.BUILD / "examples/slow_frames"
TOTALS = {"program": "programs", "draw": "draws", "pass": "passes", "group": "groups"}


def assert_agrees(page, summary):
    verdict = summary["verdict"]
    for member in ("cause", "bottleneck", "reason", "hitches"):
        assert page.text(f"#{member}") == str(verdict[member])
    assert page.texts("#hitch-cause") == [verdict["hitch_cause"]] * bool(verdict["hitches"])
    assert ("modelled" in "".join(page.texts("#verdict .caution"))) == verdict["modelled"]
    assert [text for text in page.texts("#verdict li") if "measuring" in text] == [
        text for text in verdict["figures"] if "measuring" in text]

    for shown, member in zip(page.table("percentiles"), ("frame_time_ns", "gpu_time_ns")):
        assert {name: shown[name] for name in summary[member]} == summary[member]
    assert [(int(row["frame"]), row["time"], row["culprit"])
            for row in page.whole_table("slowest")] == [
        (frame["frame"], frame["frame_time_ns"], (frame["culprit"] or {"text": ""})["text"])
        for frame in summary["slowest_frames"]]

    for subject, plural in TOTALS.items():
        expected = summary[f"costliest_{plural}"]
        shown = page.table(f"by-{subject}")
        assert sorted((row["total"], row["count"], int(row["worst"])) for row in shown) == sorted(
            (total["total"], total["count"], total["worst_frame"]) for total in expected[:10])
        assert [row["share"] for row in shown] == pytest.approx(
            [100 * total["share"] for total in expected[:10]])

    page.follow("tabs", "Counters")
    assert {row["counter"]: row["value"] for row in page.whole_table("counters")} == pytest.approx(
        summary["per_frame"])


@pytest.mark.parametrize("device, words, ranges", [
    ("hsw", [SLOW_FRAMES], ["", "30-59", "0", "0-3", "120-"]),
    ("hsw", ["-c", "gpu_time,PsEuActivePerThread,EuActive,fragments_per_primitive", SLOW_FRAMES],
     ["35-44"]),
    ("hsw", ["--per", "pass", SUBJECT, "passes", 6], ["2-4"]),
    ("hsw", ["--per", "frame", SUBJECT, "passes", 6], ["2-4"]),
    ("llvmpipe", ["--every", 3, SUBJECT, "passes", 9], ["", "1-2"]),
    ("llvmpipe", [SUBJECT, "threads"], ["", "10-29"]),
])
def test_the_page_agrees_with_the_command(profiler, page, device, words, ranges):
    profiler.result("run", "-o", "out.html", *words, output="whole.json", device=device)
    for frames in ranges:
        report = profiler.result("report", "whole.json", *(["--frames", frames] * bool(frames)))
        page.open(profiler.folder / "out.html", f"frames={frames}")
        assert_agrees(page, report.data["summary"])


def test_a_profile_of_the_first_release_has_a_page(profiler, page):
    released = places.ROOT / "tests/released/a60d1fc/profile.json.gz"
    (profiler.folder / "old.json").write_bytes(gzip.decompress(released.read_bytes()))
    report = profiler.result("report", "old.json", "-o", "out.html")
    page.open(profiler.folder / "out.html")
    assert_agrees(page, report.data["summary"])
    for view in ("timeline", "frames", "rows", "programs", "run", "frame&id=1", "row&id=1",
                 "program&id=0"):
        page.go(f"view={view}")
        assert not page.texts("#empty"), view


def test_a_draw_shows_its_experiment(profiler, page):
    data = profiler.result("run", "--explain", "-o", "out.html", SUBJECT, "passes", 12).data
    water = next(draw for draw in data["draws"] if draw["label"] == "water")
    page.open(profiler.folder / "out.html", f"view=draw&id={data['draws'].index(water)}")
    shown = {name: float(text.rstrip("%")) for name, text in page.facts("experiment").items()}
    assert shown == pytest.approx({
        name: 100 * water["experiment"][name.lower()]
        for name in ("Geometry", "Sampler", "Fragment")
    } | {"Applies to this share of its cost": 100 * water["experiment"]["speaks_for"]}, abs=0.051)


def test_the_demo_shows_a_hitch_with_its_cause(profiler, page):
    profiler.call("run", "-o", "out.html", SLOW_FRAMES, device="hsw")
    page.open(profiler.folder / "out.html", "view=frame&id=40")
    assert page.texts("#frame dd :is(.chip, .badge)")[:2] == ["compile", "hitch"]
    page.follow("culprit", "water")
    assert page.facts("cost")["Count"] == "60"


def test_a_simulated_profile_says_what_is_modelled(page, planted):
    page.open(planted)
    assert page.find("#simulated").is_displayed()
    assert "modelled" in page.find("#verdict .caution").text
    assert page.texts("#by-program .badge") == ["modelled"]
    page.follow("tabs", "Shaders")
    assert "gpu_timemodelled" in page.texts("#programs th")
    page.follow("tabs", "Draws")
    headings = page.texts("#rows th")
    assert "vertices" in headings and "fragmentsmodelled" in headings


def test_the_memory_limit_is_shown(profiler, page):
    profiler.call("run", "--memory-bandwidth", "12.8", "-o", "out.html", SUBJECT, "passes", 3,
                  device="hsw")
    page.open(profiler.folder / "out.html")
    assert "of the limit, 12.8 GB/s" in page.text("#verdict .figures")


def test_a_run_that_died_says_so_in_every_view(profiler, page):
    profiler.call("run", "-o", "out.html", SUBJECT, "crash", status=-11)
    page.open(profiler.folder / "out.html", "view=run")
    assert not page.find("#simulated").is_displayed()
    assert page.facts("run")["Ended by signal"] == "11"
    page.follow("tabs", "Overview")
    assert "signal" in page.find("#problems").text


def test_lost_rows_unverified_rows_and_averaged_ratios_are_flagged(profiler, page, planted):
    data = json.loads(planted.with_suffix(".json").read_text())
    data.update(lost_rows=17, complete=False, problems=["17 rows were lost."])
    for row in data["rows"][:10]:
        row["status"] = "unverified"
    next(metric for metric in data["metrics"] if metric["name"] == "EuActive").update(
        equation=None, origin="unverified")
    (profiler.folder / "edited.json").write_text(json.dumps(data))
    profiler.call("report", "edited.json", "-o", "out.html")

    page.open(profiler.folder / "out.html", "frames=1-")
    assert page.find("#problems").text == "17 rows were lost."
    assert page.text("#flagged li").startswith("5 rows: unverified.")
    page.follow("tabs", "Counters")
    page.search("counters", "EuActive")
    assert page.texts("#counters .badge") == ["averaged", "unverified"]


def test_a_draw_without_a_time_is_flagged_beside_the_totals_that_lack_it(profiler, page):
    profiler.cook("-c gpu_time -o out.html", "3 fill shade finish", device="skl",
                  CROCUS_SIM_OPTIONS=LONGER_THAN_THE_CONTEXT_CLOCK)
    for address, count in [("", 1), ("view=frame&id=1", 1), ("view=frame&id=2", 0),
                           ("view=program&id=1", 1), ("view=program&id=0", 0)]:
        page.open(profiler.folder / "out.html", address)
        assert ["preempted" in text for text in page.texts("#flagged li")] == [True] * count


def test_the_program_s_text_stays_text(profiler, page):
    labels = ["</script><b id='made'>bold</b>", "<!--<script>", "<img src=x id=made>",
              "&amp; 水\u2028 #&id=1"]
    profiler.call("run", "-o", "out.html", SUBJECT, "labelled", *labels, device="hsw")
    page.open(profiler.folder / "out.html", "view=rows&rows.sort=draw")
    assert page.column("rows", "name") == page.column("rows", "group") == labels
    assert labels[0] in page.text("#title")
    for view in ("overview", "programs", "run", "program&id=0", "group&id=2", "row&id=0"):
        page.go(f"view={view}")
        assert not page.texts("#made, #empty"), view


def test_a_million_draws(page, million):
    page.open(million)
    assert page.table("by-program")[0]["total"] == 250_000 * (3 + 6 + 9 + 12)
    page.follow("tabs", "Draws")
    assert page.position("rows") == "1 to 25 of 1,000,000"
    page.type_range("999")
    assert page.position("rows") == "1 to 25 of 1,000"
    assert [(row["draw"], row["vertices"]) for row in page.table("rows")[:2]] == [
        ("3", 12), ("7", 12)]
