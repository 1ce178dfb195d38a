# SPDX-License-Identifier: MIT
"""The page with all of Haswell's counters."""

import re

import pytest
from selenium.webdriver import Keys

from support.profiling import SUBJECT, Profiler, record_trace


@pytest.fixture(scope="module")
def replayed(tmp_path_factory):
    profiler = Profiler(tmp_path_factory.mktemp("replayed"))
    trace = record_trace(profiler.folder / "passes.trace", "passes", 4)
    data = profiler.replay("-c all -o all.html", trace, device="hsw").data
    assert len(data["metrics"]) >= 215
    return profiler.folder / "all.html", data


def listed(page):
    return set(page.texts("#choices b"))


def test_raw_and_all_zero_counters_are_hidden_at_first(page, replayed):
    path, data = replayed
    names = {metric["name"] for metric in data["metrics"]}
    raw = {name for name in names if re.fullmatch(r"[ABC]\d+", name)}
    zero = {name for name in names if not any(row["values"][name] for row in data["rows"])}
    assert raw - zero and zero - raw

    page.open(path, "view=rows")
    assert not (raw | zero) & set(page.table("rows")[0])
    page.find("#choose-columns").click()
    assert listed(page) == names - raw - zero
    page.find("#show-hidden").click()
    assert listed(page) == names
    assert {"Portable Metrics", "Raw Counters"} < set(page.texts("#choices legend"))


def test_typing_searches_names_and_meanings_and_adds_nothing(page, replayed):
    path, data = replayed
    page.open(path)
    graphs = page.texts(".graph h4")
    page.click(page.find("#choose-graphs"))
    page.press("euact")
    assert "EuActive" in listed(page) and "vertices" not in listed(page)

    page.find("#counter-search").clear()
    page.find("#counter-search").send_keys("actively processing", Keys.ENTER)
    meanings = {metric["name"]: metric["description"] for metric in data["metrics"]}
    assert "EuActive" in listed(page)
    assert all("actively" in meanings[name] for name in listed(page))
    assert (page.texts(".graph h4"), page.address) == (graphs, {})


def test_graphs_are_added_and_removed(page, replayed):
    page.open(replayed[0], "graphs=gpu_time+vertices")
    page.click(page.find("#choose-graphs"))
    page.click(page.find("input[name=EuActive]"))
    page.find("#chooser-done").click()
    page.click(page.find(".graph .remove"))
    page.browser.refresh()
    assert page.texts(".graph h4") == ["vertices", "EuActive"]
    assert any(page.painted(".graph:last-child", "--counter"))

    for _ in range(2):
        page.click(page.find(".graph .remove"))
    page.browser.refresh()
    assert page.texts(".graph") == []


def test_columns_are_chosen_and_the_name_stays_in_sight(page, replayed):
    path, data = replayed
    page.open(path, "view=rows&rows.sort=call_number", width=1000)
    page.find("#choose-columns").click()
    page.click(page.find("input[name=vertices]"))
    page.click(page.find("input[name=PsEuStall]:not(:checked)"))
    page.find("#chooser-done").click()
    assert "vertices" not in page.table("rows")[0]
    assert [(int(row["call_number"]), row["PsEuStall"]) for row in page.table("rows")] == [
        (row["call_number"], row["values"]["PsEuStall"]) for row in data["rows"]]

    name = page.find("#rows tbody td")
    before = name.location
    assert page.script("const box = arguments[0]; box.scrollLeft = 9999; return box.scrollLeft",
                       page.find("#rows .scroll")) > 500
    assert name.location == before


def test_a_name_with_a_space_becomes_a_column_in_view(page, edited):
    name = "busy 100% of the time"

    def add_counter(data):
        data["metrics"].append({**data["metrics"][0], "name": name, "display_name": name})
        for item in data["rows"] + data["frames"]:
            item["values"][name] = 7

    path = edited(add_counter)
    page.open(path, "view=rows", width=1000)
    others = [heading for heading in page.table("rows")[0] if heading != name]
    page.open(path, f"view=rows&columns={'+'.join(others)}", width=1000)
    page.find("#choose-columns").click()
    page.click(page.find(f"input[name='{name}']"))
    page.find("#chooser-done").click()
    assert page.script("""
        const box = document.querySelector('#rows .scroll');
        const {left, right} = [...box.querySelectorAll('th')]
          .find(heading => heading.firstChild.textContent === arguments[0]).getBoundingClientRect();
        return box.scrollLeft > 0 && left > 0 && right < innerWidth""", name)
    page.browser.refresh()
    assert set(page.column("rows", name)) == {7}


def test_each_counter_has_its_meaning_and_origin(page, replayed):
    path, data = replayed
    page.open(path, "view=counters")
    shown = {row["counter"]: row for row in page.whole_table("counters")}
    assert {name: row["meaning"] for name, row in shown.items()} == {
        metric["name"]: metric["description"] for metric in data["metrics"]}
    assert (shown["vertices"]["origin"], shown["fragments"]["origin"]) == ("counted", "modelled")


def test_derived_counters_have_the_commands_values(page, profiler):
    """Each frame has draws of 30, 33 and 36 vertices."""
    profiler.call("run", "-c", "corners=vertices/primitives,__proto__=1-vertices,"
                  "none=vertices/(primitives-33)", "-o", "out.html", SUBJECT, "frames", 4, 3, 30)
    page.open(profiler.folder / "out.html", "view=counters&frames=1-2")
    assert {row["counter"]: row["value"] for row in page.whole_table("counters")} == {
        "corners": 3, "__proto__": -98, "none": None}

    page.open(profiler.folder / "out.html", "graphs=__proto__")
    assert page.texts(".graph h4") == ["__proto__"]
    assert any(page.painted(".graph:last-child", "--counter"))
