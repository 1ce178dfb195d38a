# SPDX-License-Identifier: MIT
"""Flame graphs, the table of functions and the threads' states, on made-up stack samples."""

import json

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

MS = 1_000_000
HITCH = 70
MARKUP = "<img src=x onerror=alert(1)>"
RUNNING, STARVED, WAITING = 0, 1, 2


def add_samples(data):
    """Frames of 10 ms. In each, "physics" runs for 6 ms, and the main thread then waits while the
    worker runs for 4 ms. The hitch first has 50 ms of "rebuild", and 10 ms without a core.
    """
    names = ["main", "physics", "load", "rebuild", "wait_for_jobs", MARKUP]
    main, physics, load, rebuild, wait, job = range(len(names))
    data["stacks"] = {
        "method": "timers", "interval_ns": 4 * MS, "poll_interval_ns": 4 * MS,
        "threads": [{"thread": 7, "process": 7, "name": "game"},
                    {"thread": 8, "process": 7, "name": "worker"}],
        "modules": [{"name": "game", "path": "/opt/game", "executable": True}],
        "functions": [{"name": name, "has_symbol": True, "module": 0, "file": "/src/game.c",
                       "line": 10 + number} for number, name in enumerate(names)]}
    data["call_stacks"] = [{"function": function, "caller": caller} for function, caller in
                           enumerate([None, main, main, load, main, None])]

    game, worker, start_ms = [], [], 0
    for frame in data["frames"]:
        is_hitch = frame["frame"] == HITCH
        frame.update(thread=7, start_ns=start_ms * MS, frame_time_ns=(10 + 60 * is_hitch) * MS)
        start_ms += 10 + 60 * is_hitch
        game += [[50000, RUNNING, rebuild, 12], [10000, STARVED, rebuild, 0]] * is_hitch
        game += [[6000, RUNNING, physics, 1], [4000, WAITING, wait, 1, 0, None]]
        worker += [[6000 + 60000 * is_hitch, WAITING, None, 1, 0, None], [4000, RUNNING, job, 1]]
    data["samples"] = [{"thread": thread, "start_ns": 0, "list": samples}
                       for thread, samples in enumerate([game, worker])]
    data["frames"][HITCH]["culprit"].update(
        function="rebuild", module="game", thread=7, thread_name="game", callers=["load", "main"])


@pytest.fixture
def sampled(edited):
    return edited(add_samples)


def boxes(page):
    """Each box's width, in percent of the graph's."""
    return dict(page.script("""
        const whole = document.querySelector('.flame').getBoundingClientRect().width;
        return [...document.querySelectorAll('.flame button')].map(
          box => [box.textContent, 100 * box.getBoundingClientRect().width / whole]);"""))


def test_the_table_of_functions_agrees_with_the_command(page, profiler, sampled):
    for frames in ("0-", "60-79"):
        page.open(sampled, f"view=overview&frames={frames}")
        expected = profiler.report(f"--frames {frames}", "edited.json").summary
        assert [(row["function"], row["time"]) for row in page.table("functions")] == [
            (total["function"], total["time_ns"]) for total in expected["costliest_functions"]]
        assert page.column("functions", "share") == pytest.approx(
            [100 * total["share"] for total in expected["costliest_functions"]])
    assert page.column("functions", "time") == [120 * MS, 80 * MS, 50 * MS]


def test_the_flame_graph_of_a_range_can_be_searched_zoomed_and_cut_to_a_thread(page, sampled):
    page.open(sampled, "view=cpu&frames=10-19")
    assert boxes(page) == pytest.approx({
        "all": 100, "game (7)": 1000 / 14, "main": 1000 / 14, "physics": 600 / 14,
        "wait_for_jobs": 400 / 14, "[waiting]": 400 / 14, "worker (8)": 400 / 14,
        MARKUP: 400 / 14}, abs=0.1)

    page.find("#flame-search").send_keys("PHYS")
    assert page.texts(".flame .match") == ["physics"]
    assert page.text("#flame .reading") == "1 match · 60 ms, 42.9%"

    page.tab_to(".flame button:nth-child(3)")
    assert page.text("#flame .reading") == "main · game.c:10 · 100 ms, 71.4%"
    page.press(Keys.ENTER)
    assert boxes(page)["physics"] == pytest.approx(60, abs=0.1) and MARKUP not in boxes(page)

    Select(page.find("#flame-thread")).select_by_visible_text("worker (8)")
    page.wait_until(lambda: "main" not in boxes(page))
    assert (boxes(page)[MARKUP], boxes(page)["[waiting]"]) == pytest.approx((40, 60), abs=0.1)


def test_a_hitch_shows_its_difference_from_the_frames_before(page, sampled):
    page.open(sampled, f"view=frame&id={HITCH}")
    assert page.facts("culprit")["Called from"] == "load ← main"
    assert boxes(page) == pytest.approx({
        "all": 100, "game (7)": 100, "main": 100, "load": 100, "rebuild": 100,
        "[starved]": 100 / 6}, abs=0.1)

    page.click(page.find("#flame-growth"))
    assert boxes(page)["physics"] == pytest.approx(600 / 74, abs=0.1)


def test_the_timeline_shows_when_each_thread_ran(page, sampled):
    page.open(sampled, f"view=timeline&time={700 * MS}-{770 * MS}")
    for track, share, reading in [("game", 0.3, "running in rebuild · 50 ms"),
                                  ("game", 0.8, "starved in rebuild · 10 ms"),
                                  ("game", 0.98, "waiting in wait_for_jobs · 4 ms"),
                                  ("worker", 0.98, f"running in {MARKUP} · 4 ms")]:
        assert page.read_track(track, share).startswith(f"{track} · {reading}")


def test_a_profile_without_samples_has_no_cpu_view(page, planted):
    assert "samples" not in json.loads(planted.with_suffix(".json").read_text())
    page.open(planted, f"view=frame&id={HITCH}")
    assert "CPU" not in page.texts("#tabs a") and page.texts("#flame") == []
