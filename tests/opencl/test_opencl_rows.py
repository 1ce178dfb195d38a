# SPDX-License-Identifier: MIT
"""What the rows and the inventory say, against what the program itself asks the runtime."""

import json
import sys
from collections import Counter

import pytest

from support import opencl


def numbers(result):
    return [tuple(map(int, line.split())) for line in result.process.stdout.splitlines()]


def covered(intervals):
    edges = sorted({edge for interval in intervals for edge in interval})
    return sum(right - left for left, right in zip(edges, edges[1:])
               if any(start <= left and right <= end for start, end in intervals))


@pytest.mark.parametrize("scenario", ["timed", "timed-out-of-order"])
def test_times_are_those_of_the_programs_own_events(profile, scenario):
    result = profile(scenario, 10)
    events = numbers(result)

    assert len(events) == 20
    assert sorted(result.columns("gpu_time", "queue_time", "submit_time")) == sorted(
        (end - start, start - queued, start - submit) for queued, submit, start, end in events)
    [kernel], [device] = result.data["opencl"]["kernels"], result.data["opencl"]["devices"]
    assert (kernel["name"], kernel["count"]) == ("spin", 20)
    assert kernel["total_ns"] == sum(end - start for *_, start, end in events)
    assert device["busy_ns"] == pytest.approx(covered([each[2:] for each in events]), rel=0.01)


def test_every_transfer_map_and_fill_has_a_row(profile):
    result = profile("transfers")
    rectangle, pixels = 16 * 4 * 2, 8 * 2 * 16

    assert result.columns("call", "kind", "direction", "bytes") == [
        ("clEnqueue" + call, *rest) for call, *rest in [
            ("WriteBuffer", "transfer", "to device", 100),
            ("ReadBuffer", "transfer", "from device", 200),
            ("CopyBuffer", "transfer", "on device", 300),
            ("FillBuffer", "fill", None, 400),
            ("WriteBufferRect", "transfer", "to device", rectangle),
            ("ReadBufferRect", "transfer", "from device", rectangle),
            ("CopyBufferRect", "transfer", "on device", rectangle),
            ("MapBuffer", "map", None, 500),
            ("UnmapMemObject", "map", None, None),
            ("MigrateMemObjects", "transfer", "to device", None),
            ("FillImage", "fill", None, pixels),
            ("WriteImage", "transfer", "to device", pixels),
            ("ReadImage", "transfer", "from device", pixels),
            ("CopyImage", "transfer", "on device", pixels),
            ("CopyImageToBuffer", "transfer", "on device", pixels),
            ("CopyBufferToImage", "transfer", "on device", pixels),
            ("MapImage", "map", None, pixels),
            ("UnmapMemObject", "map", None, None),
        ]]
    for kind, size, time, rate in result.columns("kind", "bytes", "gpu_time", "bytes_per_second"):
        is_copied = kind != "map" and size and time
        assert rate == (pytest.approx(size * 1e9 / time, abs=1) if is_copied else None)
    assert {each["direction"]: (each["count"], each["bytes"])
            for each in result.data["opencl"]["transfers"]} == {
        "to device": (4, 100 + rectangle + pixels), "from device": (3, 200 + rectangle + pixels),
        "on device": (5, 300 + rectangle + 3 * pixels), "map": (4, 500 + pixels),
        "fill": (2, 400 + pixels)}


def test_shared_virtual_memory(profile):
    result = profile("shared-memory")

    assert result.process.stdout == "abc\n"
    assert result.columns("call", "bytes") == [
        ("clEnqueueSVMMemFill", 512), ("clEnqueueSVMMemcpy", 256), ("clEnqueueSVMMap", 1024),
        ("clEnqueueSVMUnmap", None)]


def test_work_sizes_and_resources_are_those_of_each_launch(profiler):
    beneath = f"OPENCL_LAYERS='{opencl.FOLDER}/liblocal_memory_layer.so':$OPENCL_LAYERS"
    result = profiler.result("run", "sh", "-c", f"{beneath} exec '{opencl.SUBJECT}' sizes")

    assert result.columns("call", "label", "global_size", "local_size", "work_items") == [
        (opencl.KERNEL_CALL, "scratch", [1024], [64], 1024),
        (opencl.KERNEL_CALL, "scratch", [1024], [64], 1024),
        (opencl.KERNEL_CALL, "add", [8, 4, 2], None, 64),
        ("clEnqueueTask", "add", [1], [1], 1)]
    resources = result.columns("local_memory", "private_memory", "max_work_group",
                               "preferred_multiple")
    assert resources[:2] == numbers(result)
    assert [each[0] for each in resources] == [256, 1024, 0, 0]


@pytest.mark.parametrize("count", [3, 600])
def test_launches_that_repeat_keep_their_own_names_and_sizes(profile, count):
    assert profile("growing", count).columns("label", "global_size") == 2 * [
        (name, [1 + index]) for index in range(count) for name in ("add", "spin")]


def test_builds_keep_their_options_and_whole_source(profile):
    result = profile("builds")
    first, long, broken, part, whole = programs = result.data["opencl"]["programs"]

    assert result.process.stdout == opencl.alone(opencl.SUBJECT, "builds").stdout
    assert (first["options"], first["source"][:15]) == ("-DTESTED=1", "kernel void add")
    assert len(long["source"]) == 99999
    assert broken["source"] == "broken \ufffd"
    assert (part["call"], part["options"]) == ("clCompileProgram", "-w")
    assert (whole["call"], whole["source"]) == ("clLinkProgram", None)
    assert [each["succeeded"] for each in programs] == [True, True, False, True, True]
    assert all(each["build_time_ns"] > 0 for each in programs)
    assert result.columns("label", "program") == [("linked", whole["program"])]


def test_a_command_buffer_has_no_time_where_the_runtimes_is_false(profile):
    assert profile("command-buffer").columns("call", "status", "gpu_time") == [
        ("clEnqueueCommandBufferKHR", "untimed", None)]


def test_a_loader_and_devices_of_another_kind(profiler):
    result = profiler.result("run", "--", opencl.FOLDER / "mock_loader")

    assert result.process.stdout.splitlines() == [
        "0x418c=4243 0x1093=2 ", "0x1093=2 0x418d=0 ", "missing: 1", "live events: 0"]
    assert Counter(result.columns("call", "queue", "gpu_time", "bytes")) == {
        ("clEnqueueMemcpyINTEL", queue, 5000, 1000): 50 for queue in (0, 1)}
    assert [each["busy_ns"] for each in result.data["opencl"]["devices"]] == [250000, 250000]

    # By the end, the device's clock has gained 40 us.
    for start, call_ns, device_start in result.columns("start_ns", "cpu_time", "device_start_ns"):
        assert 0 <= device_start - 2000 - start <= call_ns + 10000


def test_a_runtime_that_locks_events_and_makes_up_times(profiler):
    result = profiler.result("run", "--", opencl.FOLDER / "mock_loader", "rusticl")

    assert result.process.stdout.splitlines()[-2:] == ["missing: 1", "live events: 0"]
    assert result.columns("status", "gpu_time") == [("untimed", None)] * 201
    assert result.data["opencl"]["verdict"]["bottleneck"] == "unknown"


def test_a_spin_on_an_events_status_is_a_wait(profile):
    result = profile("polling", 50)

    assert result.column("status") == ["exact"] * 50
    assert result.data["opencl"]["waits"] == 50


def test_clpeak_has_all_of_its_kernels(profiler):
    result = profiler.result("run", "--", "clpeak", "--kernel-latency")

    assert Counter(result.columns("call", "status")) == {(opencl.KERNEL_CALL, "exact"): 20002}
    assert "Kernel launch latency" in result.process.stdout
    assert result.data["opencl"]["waits"] == 20001
    assert result.data["opencl"]["devices"][0]["busy_ns"] == sum(result.column("gpu_time"))
    assert result.data["frames"] == []


PYOPENCL_SCRIPT = """
import json, numpy, pyopencl, pyopencl.array
device = pyopencl.get_platforms()[0].get_devices()[0]
queue = pyopencl.CommandQueue(pyopencl.Context([device]))
total = step = pyopencl.array.to_device(queue, numpy.ones(1000, numpy.float32))
for _ in range(25):
    total = total + step
print(json.dumps({"sum": int(total.get().sum()), "platform": device.platform.name,
                  "name": device.name, "driver_version": device.driver_version,
                  "address_bits": device.address_bits, "type": "CPU"}))
"""


def test_a_pyopencl_script(profiler):
    result = profiler.result("run", "--", sys.executable, "-c", PYOPENCL_SCRIPT,
                             PYOPENCL_NO_CACHE=1)
    told = json.loads(result.process.stdout)
    [platform], [device] = result.data["opencl"]["platforms"], result.data["opencl"]["devices"]

    assert told.pop("sum") == 26000
    assert result.columns("call", "label", "bytes") == [
        ("clEnqueueWriteBuffer", "", 4000), *[(opencl.KERNEL_CALL, "axpbyz", None)] * 25,
        ("clEnqueueReadBuffer", "", 4000)]
    assert platform["name"] == told.pop("platform")
    assert {name: device[name] for name in told} == told
    assert result.data["device"] == told["name"]


def calls_by_frame(result):
    return Counter(result.columns("frame", "call"))


def planted_calls(frames):
    return {(frame, call): count for frame in frames for call, count in [
        ("glClear", 1), (opencl.KERNEL_CALL, frame + 1), ("clEnqueueReadBuffer", 1)]}


def test_gl_and_opencl_share_one_profile(profile):
    result = profile("frames", 4)
    in_time = sorted(result.rows, key=lambda row: row["start_ns"])

    assert calls_by_frame(result) == planted_calls(range(4))
    assert [frame["frame"] for frame in result.data["frames"]] == [0, 1, 2, 3]
    assert [row["frame"] for row in in_time] == sorted(result.column("frame"))
    assert in_time[0]["start_ns"] >= 0


def test_a_range_of_frames_holds_for_opencl_too(profiler, profile):
    live = profile("frames", 6, flags="--frames 2-3")
    profile("frames", 6, output="whole.json")
    saved = profiler.result("report", "whole.json", "--frames", "2-3")

    for result in (live, saved):
        assert calls_by_frame(result) == planted_calls([2, 3])
        assert (result.data["opencl"]["commands"], result.data["opencl"]["build_ns"]) == (9, 0)


def test_rows_and_builds_name_their_threads(profile):
    result = profile("waiting", 3)
    (queue,), (build,) = (result.data["opencl"][name] for name in ("queues", "programs"))
    assert {build["thread"], *result.column("thread")} == {queue["process"]}
    assert set(result.column("wait_thread")) - {None} == {queue["process"]}

    result = profile("threads")
    assert len(set(result.column("thread")) - {result.data["opencl"]["queues"][0]["process"]}) > 1
