# SPDX-License-Identifier: MIT
"""The browsers, and the reports that several tests read."""

import json

import pytest

from support import opencl
from support.browser import Page, open_chromium
from support.firefox import open_firefox
from support.profiling import SUBJECT, Profiler, without_samples

MS = 1_000_000


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    with open_chromium(tmp_path_factory.mktemp("chromium")) as browser:
        yield browser


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    with open_firefox(tmp_path_factory.mktemp("firefox")) as browser:
        yield browser


@pytest.fixture(params=["chromium", "firefox"])
def browser(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def page(browser):
    yield Page(browser)
    assert browser.take_errors() == []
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
    data = without_samples(profiler.result("run", SUBJECT, "passes", 90, device="hsw").data)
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


@pytest.fixture
def edited(profiler, planted):
    """Makes a page of the planted profile, after a function has changed that."""
    def make(change):
        data = json.loads(planted.with_suffix(".json").read_text())
        change(data)
        (profiler.folder / "edited.json").write_text(json.dumps(data))
        profiler.call("report", "edited.json", "-o", "edited.html")
        return profiler.folder / "edited.html"
    return make


@pytest.fixture(scope="session")
def million(tmp_path_factory):
    profiler = Profiler(tmp_path_factory.mktemp("million"))
    profiler.call("run", "-c", "vertices", "-o", "out.html", SUBJECT, "frames", 1000, 1000, 3,
                  device="hsw", CROCUS_SIM_OPTIONS="speed=10")
    return profiler.folder / "out.html"


@pytest.fixture(scope="session")
def queued(tmp_path_factory):
    """OpenCL with times that do not depend on this machine. In ms:

        thread 11   enqueues at 0, builds from 60 to 70, enqueues at 70, waits from 80 to 100
        thread 12   enqueues at 10
        queue 0     "add" from 0 to 30, "scratch" from 70 to 100
        queue 1     a transfer from 10 to 20, a map from 20 to 25
    """
    profiler = Profiler(tmp_path_factory.mktemp("queued"))
    data = without_samples(
        profiler.result("run", opencl.SUBJECT, "waiting", 1, **opencl.on_pocl()).data)
    launch = next(row for row in data["rows"] if row["kind"] == "kernel")

    def command(thread, queue, start, end, wait=None, size=None, **members):
        return {**launch, "thread": thread, "wait_thread": wait and thread, "queue": queue,
                "start_ns": start * MS, "device_start_ns": start * MS,
                "wait_start_ns": wait and wait * MS, **members,
                "values": {"gpu_time": (end - start) * MS, "cpu_time": 1000, "submit_time": 0,
                           "wait_time": wait and (end - wait) * MS, "bytes": size,
                           "bytes_per_second": size and size * 1000 // (end - start)}}

    data["rows"] = [
        command(11, 0, 0, 30),
        command(12, 1, 10, 20, size=5000, kind="transfer", direction="to device", label="",
                call="clEnqueueWriteBuffer"),
        command(12, 1, 20, 25, size=5000, kind="map", label="", call="clEnqueueMapBuffer"),
        command(11, 0, 70, 100, wait=80, label="scratch"),
    ]
    (queue,), (build,) = data["opencl"]["queues"], data["opencl"]["programs"]
    data["opencl"]["queues"].append({**queue, "queue": 1})
    build.update(thread=11, start_ns=60 * MS, build_time_ns=10 * MS, source=(
        "/* kernel void scratch(int n) { is old } */\nkernel void scratch(int n);\n"
        + "// a line\n" * 200 + build["source"] + "// a line\n" * 200))
    (profiler.folder / "queued.json").write_text(json.dumps(data))
    profiler.call("report", "queued.json", "-o", "queued.html")
    return profiler.folder / "queued.html"
