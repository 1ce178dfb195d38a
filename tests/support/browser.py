# SPDX-License-Identifier: MIT
"""Drives an HTML report in a headless browser, as its reader would."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

TIMEOUT_S = 120
AXIS_WIDTH_PX = 64  # left of a graph's bars


class Chromium(webdriver.Chrome):
    """With the three methods that support.firefox.Firefox has too."""

    def set_viewport(self, width, height):
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def set_scheme(self, scheme):
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def take_errors(self):
        return self.get_log("browser")


@contextmanager
def open_chromium(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "disable-dev-shm-usage", "disable-smooth-scrolling", f"user-data-dir={folder}"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = Service(shutil.which("chromedriver"))
    with Chromium(options=options, service=service) as browser:
        yield browser


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.script = browser.execute_script

    def open(self, path, address="", width=1300, scheme="light"):
        self.browser.get("about:blank")
        self.browser.set_viewport(width, 900)
        self.browser.set_scheme(scheme)
        self.browser.get(f"{path.as_uri()}#{address}")

    def go(self, address):
        """As a link does, without loading the page again."""
        self.browser.execute_async_script("""
            addEventListener('hashchange', () => arguments[1](), {once: true});
            location.hash = arguments[0];""", address)

    def wait_until(self, condition):
        WebDriverWait(self.browser, TIMEOUT_S, 0.05).until(lambda _: condition())

    @property
    def address(self):
        return dict(parse_qsl(urlsplit(self.browser.current_url).fragment, keep_blank_values=True))

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())",
            selector)

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def table(self, card):
        """The rows in sight, by heading. An amount is its exact number, or None."""
        heading, *lines = self.script("""
            const read = (cell) => {
              const data = cell.querySelector('data');
              if (data) return data.value === '' ? null : Number(data.value);
              return (cell.tagName === 'TH' ? cell.firstChild : cell).textContent;
            };
            return [...document.querySelectorAll(`#${arguments[0]} tr`)]
              .filter(row => !row.querySelector('.dataTables_empty'))
              .map(row => [...row.cells].map(read));""", card) or [[]]
        return [dict(zip(heading, line)) for line in lines]

    def whole_table(self, card):
        rows = self.table(card)
        while self.texts(f"#{card} .next:not(.disabled)"):
            self.script("document.querySelector(arguments[0]).click()", f"#{card} .next")
            rows += self.table(card)
        return rows

    def column(self, card, name):
        return [row[name] for row in self.table(card)]

    def facts(self, card):
        return dict(zip(self.texts(f"#{card} dt"), self.texts(f"#{card} dd")))

    def position(self, card):
        return self.text(f"#{card} .dataTables_info")

    def click(self, element):
        """In the middle of the window, where the toolbar cannot cover it."""
        self.script("arguments[0].scrollIntoView({block: 'center', inline: 'end'})", element)
        element.click()

    def follow(self, card, text):
        self.click(self.find(f"#{card}").find_element(By.LINK_TEXT, text))

    def sort_by(self, card, name):
        self.click(self.browser.find_element(By.XPATH, f"//*[@id='{card}']//th[text()='{name}']"))

    def search(self, card, text):
        self.find(f"#{card} input[type=search]").send_keys(text)
        self.wait_until(lambda: self.address.get(f"{card}.search") == text)

    def type_range(self, text):
        self.find("#range").send_keys(Keys.CONTROL, "a")
        self.press(Keys.DELETE, text, Keys.ENTER)

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def tab_to(self, selector):
        for _ in range(200):
            self.press(Keys.TAB)
            if self.script("return document.activeElement.matches(arguments[0])", selector):
                return
        raise AssertionError(f"Tab does not reach {selector}")

    def point_at(self, frame, frames, actions=None):
        """Moves the pointer to a frame's bar in the graph of frame times, which shows `frames`."""
        plot = self.find("#frame-times .plot")
        width = plot.size["width"]
        x = AXIS_WIDTH_PX + (frames.index(frame) + 0.5) / len(frames) * (width - AXIS_WIDTH_PX - 5)
        actions = actions or ActionChains(self.browser, duration=0)
        return actions.move_to_element_with_offset(plot, round(x - width / 2), 0)

    def point_in_track(self, name, share, actions=None):
        """Moves the pointer into a track of the timeline, that far along the time in view."""
        x, y = self.script("""
            const name = [...document.querySelectorAll('.tracks li')]
              .find(box => box.firstChild.textContent === arguments[0]).getBoundingClientRect();
            const lanes = document.querySelector('.lanes').getBoundingClientRect();
            return [lanes.left + lanes.width * arguments[1], name.top + 16].map(Math.round);""",
                           name, share)
        actions = actions or ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(x, y)
        actions.w3c_actions.key_action.pause()
        return actions

    def read_track(self, name, share):
        self.point_in_track(name, share).perform()
        return self.text("#timeline .reading")

    def turn_wheel(self, name, share, pixels):
        self.point_in_track(name, share).perform()
        lanes = self.find(".lanes")
        before = self.text("#timeline .reading")
        origin = ScrollOrigin.from_element(lanes, round((share - 0.5) * lanes.size["width"]), 0)
        ActionChains(self.browser, duration=0).scroll_from_origin(origin, 0, pixels).perform()
        self.wait_until(lambda: self.text("#timeline .reading") != before)

    def painted(self, selector, color):
        """For each column of a graph's pixels, the share that has a colour of report.css."""
        return self.script("""
            const canvas = document.querySelector(`${arguments[0]} canvas`);
            const {width, height} = canvas;
            const copy = new OffscreenCanvas(width, height).getContext('2d');
            copy.drawImage(canvas, 0, 0);
            const pixels = new Uint32Array(copy.getImageData(0, 0, width, height).data.buffer);
            const sample = new OffscreenCanvas(1, 1).getContext('2d');
            sample.fillStyle = getComputedStyle(document.body).getPropertyValue(arguments[1]);
            sample.fillRect(0, 0, 1, 1);
            const [wanted] = new Uint32Array(sample.getImageData(0, 0, 1, 1).data.buffer);
            const shares = Array(width).fill(0);
            pixels.forEach((pixel, at) => { shares[at % width] += (pixel === wanted) / height; });
            return shares;""", selector, color)
