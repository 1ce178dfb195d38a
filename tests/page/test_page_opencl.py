# SPDX-License-Identifier: MIT
"""The page of a program that uses OpenCL, alone or beside GL."""

import pytest

from support import opencl


@pytest.fixture(autouse=True)
def on_pocl(monkeypatch):
    for name, value in opencl.on_pocl().items():
        monkeypatch.setenv(name, value)


def assert_agrees(page, expected):
    assert page.text("#queue-bottleneck") == expected["verdict"]["bottleneck"]
    assert page.text("#queue-reason") == expected["verdict"]["reason"]
    shares = dict(text.rstrip("%").split() for text in page.texts("#queue-verdict .chip"))
    assert {name: float(share) for name, share in shares.items()} == pytest.approx(
        {name: 100 * time / expected["span_ns"]
         for name, time in expected["time_ns"].items() if time >= expected["span_ns"] / 2000},
        abs=0.051)

    for card, name, columns in [
        ("kernels", "kernel", {"total": "total_ns", "count": "count", "mean": "mean_ns",
                               "max": "max_ns", "in the queue": "queue_ns"}),
        ("transfers", "direction", {"total": "total_ns", "count": "count", "bytes": "bytes",
                                    "rate": "bytes_per_second"}),
        ("devices", "device", {"time": "busy_ns", "commands": "commands"}),
    ]:
        assert expected[card] or card == "transfers"
        shown = {(row[name], column): row[column] for row in page.table(card) for column in columns}
        assert shown == pytest.approx({
            (item.get("name") or item["direction"], column): item[member]
            for item in expected[card] for column, member in columns.items()})
    assert page.column("devices", "busy") == pytest.approx(
        [100 * device["busy_share"] for device in expected["devices"]])


def test_a_program_without_frames(profiler, page):
    data = profiler.result("run", "--no-stacks", "-o", "out.html", opencl.SUBJECT, "waiting",
                           20).data
    page.open(profiler.folder / "out.html", width=1000)
    assert_agrees(page, data["opencl"])
    assert page.texts("#tabs a") == ["Overview", "Timeline", "OpenCL", "Run"]
    assert not page.find("#range").is_displayed() and not page.texts("#verdict")
    assert page.script("return document.documentElement.scrollWidth") <= 1000

    page.follow("kernels", "add")
    assert "kernel void add(" in page.text("#sources code")
    assert page.facts("sources")["Options"] == "-DTESTED=1"
    assert sorted(page.column("commands", "gpu_time")) == sorted(
        row["values"]["gpu_time"] for row in data["rows"] if row["label"] == "add")

    page.follow("tabs", "Run")
    assert page.column("queue-devices", "platform") == ["Portable Computing Language"]


def test_gl_and_opencl_together_agree_with_the_command(profiler, page):
    profiler.result("run", "-o", "out.html", opencl.SUBJECT, "frames", 14, output="whole.json")
    for frames in ("0-", "0-1", "2-3", "1-"):
        report = profiler.result("report", "whole.json", "--frames", frames).data
        page.open(profiler.folder / "out.html", f"frames={frames}")
        assert report["opencl"]["transfers"]
        assert_agrees(page, report["opencl"])
        assert page.text("#cause") == report["summary"]["verdict"]["cause"]

    page.open(profiler.folder / "out.html", "view=frame&id=2")
    assert page.column("rows", "name") == ["glClear"]
    assert sorted(page.column("commands", "name")) == ["add"] * 3 + ["clEnqueueReadBuffer"]


def test_a_kernel_opens_with_its_own_source_in_view(page, queued):
    page.open(queued)
    page.follow("kernels", "scratch")
    mark = page.find("#sources mark")
    assert page.script("return arguments[0].nextSibling.data", mark).startswith(
        "(global int *x, int n, local int *s)")
    assert page.script("""
        const {x, y} = arguments[0].getBoundingClientRect();
        return document.elementFromPoint(x + 5, y + 5) === arguments[0]""", mark)


def test_a_map_has_no_rate(page, queued):
    page.open(queued)
    assert {row["direction"]: row["rate"] for row in page.table("transfers")} == {
        "to device": 500_000, "map": None}


def test_kernels_of_one_name_are_told_apart_and_each_has_its_source(profiler, page):
    programs = profiler.result(
        "run", "-o", "out.html", opencl.SUBJECT, "namesakes").data["opencl"]["programs"]
    page.open(profiler.folder / "out.html")
    names = page.column("kernels", "kernel")
    assert len(set(names)) == 2
    for name in names:
        page.go("view=overview")
        page.follow("kernels", name)
        assert page.text("#sources code") == programs[1]["source"].strip()
