# SPDX-License-Identifier: MIT
"""The timeline. The fixture `queued` draws the times that these tests expect."""

import json

import pytest
from selenium.webdriver import Keys

from support.profiling import SUBJECT

MS = 1_000_000


def percents_painted(page, color):
    """The hundredths of the time in view in whose middle that colour shows."""
    columns = page.painted(".lanes", color)
    return [at for at in range(100) if columns[int((at + 0.5) * len(columns) / 100)]]


def time_in_view(page):
    page.wait_until(lambda: "time" in page.address)
    return [int(time) / MS for time in page.address["time"].split("-")]


def test_it_shows_overlaps_and_why_a_device_sat_idle(page, queued):
    page.open(queued, "view=timeline")
    assert page.texts(".tracks b") == [
        "Thread 11", "Thread 12", "Queue 0", "Queue 1", "Device 0 idle"]
    for color, percents in [("--kernels", [*range(30), *range(70, 100)]),
                            ("--transfers", range(10, 25)), ("--host", range(30, 60)),
                            ("--building", range(60, 70)), ("--waits", range(80, 100))]:
        assert percents_painted(page, color) == list(percents), color

    for track, share, reading in [
        ("Queue 0", 0.15, "add · 30 ms from 0.00 ms"),
        ("Queue 1", 0.15, "clEnqueueWriteBuffer · 10 ms from 10.00 ms"),
        ("Device 0 idle", 0.45, "The host works or sleeps · 30 ms from 30.00 ms"),
        ("Device 0 idle", 0.65, "A program is being built · 10 ms from 60.00 ms"),
        ("Thread 11", 0.9, "Waits for scratch · 20 ms from 80.00 ms"),
    ]:
        assert page.read_track(track, share) == f"{track} · {reading}"


def test_a_click_opens_the_row_and_back_returns_to_the_zoom(page, queued):
    page.open(queued, "view=timeline")
    pressed = page.point_in_track("Queue 0", 0.05).click_and_hold()
    page.point_in_track("Queue 0", 0.25, pressed).release().perform()
    assert time_in_view(page) == pytest.approx([5, 25], abs=0.2)

    page.point_in_track("Queue 1", 0.5).click().perform()
    assert page.text("#view-title") == "Command 1 clEnqueueWriteBuffer"
    assert page.facts("command")["Thread"] == "12"
    page.browser.back()
    assert percents_painted(page, "--kernels") == list(range(100))

    pressed = page.point_in_track("Queue 0", 0.75).key_down(Keys.SHIFT).click_and_hold()
    page.point_in_track("Queue 0", 0.25, pressed).release().key_up(Keys.SHIFT).perform()
    page.wait_until(lambda: time_in_view(page) == pytest.approx([15, 35], abs=0.3))
    page.find("#zoom-out").click()
    page.wait_until(lambda: "time" not in page.address)


def test_it_works_by_keyboard(page, queued):
    page.open(queued, "view=timeline")
    page.tab_to(".lanes")
    page.press(Keys.DOWN, Keys.DOWN, Keys.DOWN, "+", "+", Keys.RIGHT)
    assert page.text("#timeline .reading").startswith("Queue 0 · scratch · 30 ms")
    assert time_in_view(page) == pytest.approx([57.5, 82.5], abs=0.1)
    page.press(Keys.ENTER)
    assert page.text("#view-title") == "Command 3 scratch"


def test_commands_that_overlap_in_one_queue_get_lanes(profiler, page, queued):
    data = json.loads(queued.with_suffix(".json").read_text())
    data["rows"][1]["queue"] = 0
    (profiler.folder / "one.json").write_text(json.dumps(data))
    profiler.call("report", "one.json", "-o", "one.html")
    page.open(profiler.folder / "one.html", "view=timeline")
    assert percents_painted(page, "--transfers") == list(range(10, 25))
    assert percents_painted(page, "--kernels")[:30] == list(range(30))


def test_narrow_slices_show_their_share_and_a_missing_time_is_marked(page, edited):
    def space_out(data):
        """A draw every 10 ns, of 8 ns in the first half and of 4 in the second."""
        rows = data["rows"] = [
            {**row, "values": dict(row["values"])} for row in data["rows"] for _ in range(10)]
        for at, row in enumerate(rows):
            row["start_ns"] = 10 * at
            row["values"].update(gpu_time=8 if at < len(rows) / 2 else 4, cpu_time=1)
        rows[-1].update(status="disjoint")
        rows[-1]["values"]["gpu_time"] = None
        for frame in data["frames"]:
            frame.update(start_ns=500 * frame["frame"], frame_time_ns=500, cause="idle")

    page.open(edited(space_out), "view=timeline")
    columns = page.painted(".lanes", "--gpu")
    half = len(columns) // 2
    assert sum(columns[:half]) / sum(columns[half:]) == pytest.approx(2, rel=0.15)
    assert [at for at, share in enumerate(page.painted(".lanes", "--missing")) if share] == [
        len(columns) - 1]

    page.go("view=row&id=77")
    page.follow("view", "Show in the timeline")
    page.point_in_track("Context 0", 0.5).click().perform()
    assert page.address == {"view": "row", "id": "77"}


def test_each_thread_and_context_has_a_track(profiler, page):
    rows = profiler.result("run", "--no-stacks", "-o", "out.html", SUBJECT, "threads").rows
    page.open(profiler.folder / "out.html", "view=timeline")
    threads, contexts = (sorted({row[member] for row in rows}) for member in ("thread", "context"))
    assert len(threads) > 1
    assert [name for name in page.texts(".tracks b") if name != "Frames"] == [
        *(f"Thread {thread}" for thread in threads), *(f"Context {number}" for number in contexts)]


def test_a_million_draws_zoom_down_to_one(page, million):
    page.open(million, "view=timeline")
    (thread,) = (name for name in page.texts(".tracks b") if name.startswith("Thread"))
    page.script("""
        const {fillRect} = CanvasRenderingContext2D.prototype;
        window.rectangles = 0;
        CanvasRenderingContext2D.prototype.fillRect = function (...edges) {
          window.rectangles++;
          fillRect.apply(this, edges);
        };
        document.querySelector('#zoom-out').click();""")
    assert 1000 < page.script("return window.rectangles") < 10_000

    page.turn_wheel(thread, 0.5, -400)
    time_in_view(page)
    page.tab_to(".lanes")
    page.press(Keys.DOWN, Keys.DOWN, Keys.RIGHT, "+" * 30)
    page.wait_until(lambda: time_in_view(page)[1] - time_in_view(page)[0] < 0.001)

    # Where the draw lies in the view depends on the run's times, so it is opened by key.
    assert page.text("#timeline .reading").startswith(f"{thread} · ")
    page.press(Keys.ENTER)
    assert page.text("#view-title").startswith("Draw ")
    assert 0 < int(page.facts("row")["Frame"]) < 999
