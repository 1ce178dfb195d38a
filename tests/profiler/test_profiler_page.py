# SPDX-License-Identifier: MIT
"""The .html report, in headless Chromium."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from support.profiling import SUBJECT


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, path):
        self.browser.get(path.as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def table(self, name):
        heading, *lines = self.browser.execute_script(
            "return [...arguments[0].rows].map(row => [...row.cells].map(c => c.textContent))",
            self.find(f"#{name}"))
        return [dict(zip(heading, line)) for line in lines]

    def sort_by(self, name):
        self.browser.find_element(By.XPATH, f"//*[@id='rows']//button[.='{name}']").click()

    def graphs(self):
        """Each graph's title, and whether anything is drawn in it."""
        return dict(self.browser.execute_script("""
            return [...document.querySelectorAll('.graph')].map(graph => {
              const canvas = graph.querySelector('canvas');
              const image = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
              const isLine = (red, at) => at % 4 == 0 && image.data[at + 2] - red > 60;
              return [graph.querySelector('h3').textContent, image.data.some(isLine)];
            })"""))


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "disable-dev-shm-usage", "window-size=1300,1000",
                 f"user-data-dir={tmp_path_factory.mktemp('chromium')}"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = Service(shutil.which("chromedriver"))
    with webdriver.Chrome(options=options, service=service) as browser:
        yield browser


@pytest.fixture
def page(browser):
    yield Page(browser)
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_the_page_leads_from_the_verdict_to_the_draw(profiler, page):
    result = profiler.run("-o out.html", "passes", 12, device="hsw")
    page.open(profiler.folder / "out.html")

    verdict = result.data["summary"]["verdict"]
    assert page.find("#bottleneck").text == verdict["bottleneck"]
    assert page.find("#figures").text.splitlines() == verdict["figures"]
    assert page.find("#simulated").is_displayed()
    assert page.table("rows")[0]["label"] == "water"
    assert {row["name"]: row["meaning"] for row in page.table("metrics")} == {
        metric["name"]: metric["description"] for metric in result.data["metrics"]}
    assert "water" in [shader["label"] for shader in page.table("shaders")]

    Select(page.find("#add-graph")).select_by_visible_text("EuActive")
    graphs = page.graphs()
    assert {"frame time", "gpu_time", "EuActive"} <= set(graphs) and all(graphs.values())


def test_the_table_sorts_filters_and_pages(profiler, page):
    profiler.run("-o out.html", "passes", 12)
    page.open(profiler.folder / "out.html")
    assert not page.find("#simulated").is_displayed()

    vertices = [str(count) for count in sorted([0, 6, 6, 3, 0] * 12, reverse=True)]
    page.sort_by("vertices")
    assert [row["vertices"] for row in page.table("rows")] == vertices[:25]
    page.find("#next").click()
    assert [row["vertices"] for row in page.table("rows")] == vertices[25:50]
    page.sort_by("vertices")
    assert [row["vertices"] for row in page.table("rows")] == vertices[::-1][:25]

    page.find("#frame-filter").send_keys("7")
    page.sort_by("label")
    assert [row["label"] for row in page.table("rows")] == ["", "cull", "depth", "depth", "water"]
    page.find("#text-filter").send_keys("LAKE")
    assert [(row["frame"], row["draw"]) for row in page.table("rows")] == [("7", "2")]


def test_a_click_on_a_graph_shows_that_frame(profiler, page):
    profiler.run("-o out.html", "passes", 3)
    page.open(profiler.folder / "out.html")
    page.find(".plot").click()
    assert [row["frame"] for row in page.table("rows")] == ["1"] * 5


def test_labels_stay_text(profiler, page):
    labels = ["</script><b id='made'>bold</b>", "<!--<script>", "<img src=x id=made>",
              "&amp; 水\u2028"]
    profiler.call("run", "-o", "out.html", SUBJECT, "labelled", *labels, device="hsw")
    page.open(profiler.folder / "out.html")
    page.sort_by("draw")
    assert [row["label"] for row in page.table("rows")] == labels
    assert not page.browser.find_elements(By.ID, "made")


@pytest.mark.parametrize("words, position", [
    (["--per", "frame", SUBJECT, "passes", 3], "1 to 3 of 3"),
    (["--per", "pass", SUBJECT, "passes", 3], "1 to 6 of 6"),
    ([SUBJECT, "gles"], "1 to 4 of 4"),
    (["true"], "No rows"),
])
def test_other_kinds_of_result(profiler, page, words, position):
    profiler.call("run", "-o", "out.html", *words)
    page.open(profiler.folder / "out.html")
    assert page.find("#position").text == position


def test_a_million_draws(profiler, page):
    profiler.call("run", "-c", "vertices,gpu_time", "-o", "out.html",
                  SUBJECT, "frames", 1000, 1000, 3, device="hsw", CROCUS_SIM_OPTIONS="speed=10")
    page.open(profiler.folder / "out.html")
    assert page.find("#position").text == "1 to 25 of 1,000,000"
    page.sort_by("vertices")
    page.find("#frame-filter").send_keys("999")
    assert page.find("#position").text == "1 to 25 of 1,000"
    assert [(row["draw"], row["vertices"]) for row in page.table("rows")[:2]] == [
        ("3", "12"), ("7", "12")]
    assert all(page.graphs().values())
