# SPDX-License-Identifier: MIT
"""A browser, and the reports that several tests read."""

import json

import pytest

from support.browser import Page, chromium
from support.profiling import SUBJECT, Profiler

MS = 1_000_000


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("chromium")) as browser:
        yield browser


@pytest.fixture
def page(browser):
    yield Page(browser)
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


@pytest.fixture
def profiler(tmp_path):
    return Profiler(tmp_path)


def set_time(frame, cause, time_ns):
    frame.update(cause=cause, frame_time_ns=time_ns, rank_ns=time_ns, hitch=False, culprit=None)
    frame["cause_ns"] = {name: time_ns * (name == cause) for name in frame["cause_ns"]}
    frame["time_ns"]["profiler"] = 0


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """90 frames of the subject's "passes", with times that do not depend on this machine.

    The GPU takes 10 ms a frame, but in frames 30 to 59 the program takes 12. Frame 70 spends
    900 ms on compiling the program "water".
    """
    profiler = Profiler(tmp_path_factory.mktemp("planted"))
    data = profiler.result("run", SUBJECT, "passes", 90, device="hsw").data
    for frame in data["frames"]:
        set_time(frame, *(("program", 12 * MS) if 30 <= frame["frame"] < 60 else ("gpu", 10 * MS)))

    water = next(program for program in data["programs"] if program["label"] == "water")
    set_time(data["frames"][70], "compile", 900 * MS)
    data["frames"][70].update(hitch=True, culprit={
        "text": "water took long", "call": "glLinkProgram", "program": water["program"],
        "label": "water", "bytes": None, "time_ns": 900 * MS, "call_number": None})
    (profiler.folder / "planted.json").write_text(json.dumps(data))
    profiler.call("report", "planted.json", "-o", "planted.html")
    return profiler.folder / "planted.html"
