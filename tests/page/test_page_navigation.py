# SPDX-License-Identifier: MIT
"""Choosing frames, following links, the address, the keyboard and the looks."""

import pytest
from selenium.webdriver import Keys

MS = 1_000_000
ALL_FRAMES = range(90)
VIEWS = ["overview", "timeline", "frames", "rows", "programs", "counters", "run", "frame&id=70",
         "row&id=2", "program&id=1", "pass&id=0", "group&id=0", "draw&id=2"]


def assert_shows_the_program_bound_frames(page):
    assert page.address["frames"] == page.find("#range").get_property("value") == "30-59"
    assert (page.text("#cause"), page.text("#bottleneck"), page.text("#hitches")) == (
        "program", "CPU", "0")
    assert page.table("percentiles")[0] == {
        "time": "swap to swap", "p50": 12 * MS, "p90": 12 * MS, "p99": 12 * MS, "max": 12 * MS}
    assert {row["program"]: row["count"] for row in page.table("by-program")} == {
        "water": 30, "depth": 60, "cull": 30}
    assert page.column("slowest", "frame") == ["30", "31", "32", "33", "34"]
    page.follow("tabs", "Draws")
    assert page.position("rows") == "1 to 25 of 150"


def test_it_opens_on_the_slowest_frames_and_where_the_time_went(page, planted):
    page.open(planted, width=1000)
    first, second, *_ = page.table("slowest")
    assert (first["frame"], first["time"], first["culprit"]) == ("70", 900 * MS, "water took long")
    assert (second["frame"], second["cause"]) == ("30", "program")
    assert page.texts("#slowest tbody tr:first-child :is(.chip, .badge)") == ["compile", "hitch"]
    assert (page.text("#hitches"), page.text("#hitch-cause")) == ("1", "compile")
    assert page.texts("#frame-times .legend .chip") == ["gpu", "compile", "program"]
    assert page.script("""return ['#frame-times', '#slowest'].every(
        card => document.querySelector(card).getBoundingClientRect().bottom < innerHeight)""")

    gpu, program = (page.painted("#frame-times", color) for color in ("--gpu", "--program"))
    middle, side = slice(len(gpu) * 45 // 100, len(gpu) * 55 // 100), slice(len(gpu) // 4)
    assert any(program[middle]) and not any(gpu[middle])
    assert any(gpu[side]) and not any(program[side])


def test_the_count_of_hitches_leads_to_them(page, planted):
    page.open(planted)
    page.follow("hitches", "1")
    assert page.column("frames", "frame") == ["70"]


def test_one_spike_does_not_flatten_the_graph(page, planted):
    page.open(planted)
    assert max(page.painted("#frame-times", "--gpu")) > 0.4
    assert max(page.painted("#frame-times", "--compile")) > 0.7
    page.find("#full-scale").click()
    assert max(page.painted("#frame-times", "--gpu")) < 0.02


@pytest.mark.parametrize("frames, label", [("0-", "▲ 900 ms"), ("0-70", "900 ms ▲")])
def test_the_highest_spike_has_its_height_even_at_the_edge(page, planted, frames, label):
    page.open(planted, "view=run")
    page.script("""
        window.written = [];
        CanvasRenderingContext2D.prototype.fillText = (text) => written.push(text);
        location.hash = arguments[0];""", f"frames={frames}")
    page.wait_until(lambda: page.texts("#frame-times"))
    assert label in page.script("return written")


def test_typing_a_range_narrows_everything(page, planted):
    page.open(planted)
    page.type_range("30-59")
    assert_shows_the_program_bound_frames(page)


def test_dragging_narrows_everything(page, planted):
    page.open(planted)
    pressed = page.point_at(30, ALL_FRAMES).click_and_hold()
    page.point_at(59, ALL_FRAMES, pressed).release().perform()
    assert_shows_the_program_bound_frames(page)


def test_a_typed_range_does_not_swallow_the_click_that_leaves_its_field(page, planted):
    for card, link, title in [("tabs", "Draws", "Each draw"),
                              ("by-pass", "window", "Its gpu_time")]:
        page.open(planted)
        page.find("#range").send_keys("30-59")
        page.follow(card, link)
        page.wait_until(lambda: page.address.get("frames") == "30-59")
        assert page.texts("main h3")[0] == title

    page.find("#range").send_keys("0")
    page.find("#all-frames").click()
    page.browser.execute_async_script("setTimeout(arguments[0], 50)")
    assert "frames" not in page.address


def test_dragging_straight_down_changes_nothing(page, planted):
    page.open(planted)
    before = page.painted("#frame-times", "--gpu")
    page.point_at(10, ALL_FRAMES).click_and_hold().move_by_offset(0, 30).move_by_offset(
        1, 30).release().perform()
    page.browser.execute_async_script("setTimeout(arguments[0], 600)")
    assert (page.painted("#frame-times", "--gpu"), page.address) == (before, {})


def test_zooming_out_shows_all_frames_and_opens_none(page, planted):
    page.open(planted, "frames=30-59")
    page.point_at(40, range(30, 60)).double_click().perform()
    page.browser.execute_async_script("setTimeout(arguments[0], 600)")
    assert page.address == {}
    assert sum(page.column("by-pass", "count")) == 450

    page.type_range("30-59")
    page.find("#all-frames").click()
    assert page.address == {}


@pytest.mark.parametrize("typed, note", [
    ("80-", "10 of 90"), ("7", "1 of 90"), (" 3 – 5 ", "3 of 90"), ("85-1000", "5 of 90"),
    ("59-30", "Write 30-59, 30- or 30."), ("many", "Write 30-59, 30- or 30."), ("", ""),
])
def test_ranges_as_they_are_typed(page, planted, typed, note):
    page.open(planted, "frames=1-2")
    page.type_range(typed)
    assert page.text("#range-note") == note
    assert (page.address.get("frames") == "1-2") == note.startswith("Write")


@pytest.mark.parametrize("address, title", [
    ("frames=500-600", "No frames in 500-600"), ("view=frame&id=90", "Not in this profile"),
    ("view=program&id=length", "Not in this profile"), ("view=commands", "Not in this profile"),
    ("view=<b>&id=-1", "Not in this profile"),
])
def test_an_address_that_names_nothing_says_so(page, planted, address, title):
    page.open(planted, address)
    assert page.text("#empty h3") == title


def test_links_lead_from_a_hitch_to_its_shader_and_back_to_a_frame(page, planted):
    page.open(planted)
    page.point_at(70, ALL_FRAMES).click().perform()
    page.wait_until(lambda: page.texts("#view-title") == ["Frame 70"])
    assert page.column("rows", "frame") == ["70"] * 5

    page.follow("culprit", "water")
    assert page.text("#view-title") == "Shader program water"
    assert any("sin(color + gl_FragCoord)" in source for source in page.texts("#sources code"))
    assert set(page.column("shaders", "program")) == set(page.column("rows", "name")) == {"water"}

    page.click(page.find("#by-draw tbody a"))
    assert page.text("#view-title") == "Draw water · 6 vertices · window · glDrawArraysInstanced"
    assert page.facts("state")["blending"] == "off"

    page.follow("draw", "scene/lake")
    assert page.text("#view-title") == "Debug group scene/lake"
    assert page.facts("cost")["Count"] == "90"

    page.follow("tabs", "Overview")
    page.follow("by-pass", "shadow map")
    assert page.column("by-program", "program") == ["depth"]

    page.sort_by("rows", "frame")
    page.follow("rows", "depth")
    assert page.text("#view-title") == "Draw 1 of frame 0 depth"
    assert page.facts("state")["target"].startswith("256 × 256")
    assert {row["counter"]: row["value"] for row in page.table("counters")}["vertices"] == 6
    assert page.script("return scrollY") == 0

    page.follow("row", "0")
    page.find("#later").click()
    assert page.text("#view-title") == "Frame 1"


def test_the_table_sorts_searches_and_pages(page, planted):
    page.open(planted, "view=rows&frames=0-11")
    assert page.column("rows", "name")[:12] == ["water"] * 12

    vertices = sorted([0, 6, 6, 3, 0] * 12, reverse=True)
    page.sort_by("rows", "vertices")
    assert [row["vertices"] for row in page.whole_table("rows")] == vertices
    page.sort_by("rows", "vertices")
    assert page.column("rows", "vertices") == vertices[::-1][:25]

    page.sort_by("rows", "name")
    assert page.column("rows", "name") == ["cull"] * 12 + ["depth"] * 13
    page.search("rows", "LAKE water")
    assert page.column("rows", "draw") == ["2"] * 12


def test_a_search_finds_whole_numbers_and_display_names(page, edited):
    def number_the_programs(data):
        for item in data["rows"] + data["programs"]:
            number = {"water": 1, "depth": 10, "cull": 21}.get(item["label"], 0)
            item.update(label="", program=number)
        next(metric for metric in data["metrics"] if metric["name"] == "EuActive").update(
            display_name="Shader Cores Busy")

    page.open(edited(number_the_programs))
    for view, search, column, found in [
        ("frames", "7", "frame", {"7"}),
        ("rows", "3", "frame", {"3"}),
        ("rows", "draw 3", "draw", {"3"}),
        ("rows", "program 1", "name", {"program 1"}),
        ("programs", "Program 1", "program", {"program 1"}),
        ("programs", "program 2", "program", set()),
        ("counters", "shader cores busy", "counter", {"EuActive"}),
    ]:
        page.go(f"view={view}")
        page.search(view, search)
        assert set(page.column(view, column)) == found, search


def test_the_address_holds_the_view_through_reload_and_back(page, planted):
    page.open(planted)
    page.type_range("30-59")
    page.follow("tabs", "Draws")
    page.sort_by("rows", "vertices")
    page.search("rows", "depth")
    page.click(page.find("#rows .next"))
    left = page.table("rows"), page.position("rows")
    assert left[1] == "26 to 50 of 60"

    page.browser.refresh()
    assert (page.table("rows"), page.position("rows")) == left
    page.follow("rows", left[0][0]["frame"])
    page.browser.back()
    assert (page.table("rows"), page.position("rows")) == left

    positions = []
    for _ in range(3):
        page.browser.back()
        positions.append((page.position("rows"), page.text("#rows th[aria-sort]")))
    assert positions == [("1 to 25 of 60", "vertices"), ("1 to 25 of 150", "vertices"),
                         ("1 to 25 of 150", "gpu_timemodelled")]
    page.browser.back()
    assert page.text("#cause") == "program"
    page.browser.back()
    assert (page.text("#hitches"), page.find("#range").get_property("value")) == ("1", "")


def test_it_works_by_keyboard(page, planted):
    page.open(planted)
    page.tab_to("#range")
    page.press("68-72", Keys.ENTER)
    page.tab_to("#frame-times .plot")
    page.press(Keys.END, Keys.LEFT, Keys.LEFT)
    assert page.text("#frame-times .reading") == "Frame 70: 900 ms · compile 900 ms"
    page.press(Keys.ENTER)
    assert page.browser.switch_to.active_element.text == "Frame 70"

    page.tab_to("#choose-columns")
    page.press(Keys.ENTER, "vertices")
    page.tab_to("input[name=vertices]")
    page.press(Keys.SPACE, Keys.ESCAPE)
    page.wait_until(lambda: page.browser.switch_to.active_element.text == "Choose columns…")
    assert "vertices" not in page.table("rows")[0]

    page.tab_to("#rows th")
    page.press(Keys.ENTER)
    assert page.column("rows", "name") == ["cull", "depth", "depth", "glClear", "water"]
    page.tab_to("#rows tbody a")
    page.press(Keys.ENTER)
    assert page.text("#view-title") == "Draw 4 of frame 70 cull"


def test_back_returns_to_where_a_view_was_left(page, planted):
    page.open(planted)
    link = page.find("#by-group tbody a")
    page.script("arguments[0].scrollIntoView({block: 'center'})", link)
    scrolled = page.script("return scrollY")
    link.click()
    assert page.script("return scrollY") == 0 < scrolled
    page.browser.back()
    assert page.script("return scrollY") == scrolled


LOWEST_CONTRAST = """
    const luminance = (color) => color.match(/[\\d.]+/g).slice(0, 3).map(part => part / 255)
      .map(part => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
      .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0);
    const ground = (element) => {
      const color = getComputedStyle(element).backgroundColor;
      return color === 'rgba(0, 0, 0, 0)' ? ground(element.parentElement) : color;
    };
    const contrasts = [...document.querySelectorAll('body :not(script)')]
      .filter(element => element.checkVisibility() && element.firstChild instanceof Text)
      .map(element => [getComputedStyle(element).color, ground(element)].map(luminance))
      .map(pair => (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05));
    return [Math.min(...contrasts), luminance(ground(document.body))];"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view_fits_1000_pixels_and_can_be_read(page, planted, scheme):
    page.open(planted, width=1000, scheme=scheme)
    for view in VIEWS:
        page.go(f"view={view}")
        assert not page.texts("#empty"), view
        assert page.script("return document.documentElement.scrollWidth") <= 1000, view
        contrast, ground = page.script(LOWEST_CONTRAST)
        assert contrast >= 4.5, view  # WCAG's level AA
        assert (ground < 0.5) == (scheme == "dark")


def test_culprits_and_names_of_draws_are_whole_at_1000_pixels(page, planted):
    page.open(planted, width=1000)
    assert page.script("""
        return [...document.querySelectorAll('#slowest .scroll, #by-draw td')]
          .filter(box => box.scrollWidth > box.clientWidth).map(box => box.textContent)""") == []


def test_graphs_follow_a_change_to_dark_mode(page, planted):
    page.open(planted)
    page.browser.set_scheme("dark")
    page.wait_until(lambda: page.script("return matchMedia('(prefers-color-scheme: dark)').matches")
                    and any(page.painted("#frame-times", "--gpu")))
