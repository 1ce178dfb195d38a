# SPDX-License-Identifier: MIT
"""Measurements that outlast the counters, the timestamp and the kernel's buffer."""

import struct

import pytest

from support.gl_cases import (FAST, LONG, RENDER, VERTICES, block_gpu, full_monitor, measure_draw,
                              release_gpu)
from support.true_values import Status

NS_PER_S = 10**9


@pytest.mark.parametrize("rates", ["model", "worst"])
@pytest.mark.parametrize("duration_ms", [1500, 30_000])
def test_one_long_draw(boot_global, duration_ms, rates):
    gl = boot_global(f"{FAST},rates={rates}").context()
    result = measure_draw(gl, duration=f"{duration_ms}ms").check()
    assert result["GPU Time Elapsed"] // 10**6 == duration_ms


def test_a_long_draw_in_real_time(boot):
    measure_draw(boot("rates=worst").context(), duration="250ms").check()


@pytest.mark.parametrize("device", ["hsw-gt1", "hsw-gt2", "hsw-gt3", "bdw-gt3", "chv", "skl-gt4",
                                    "glk", "icl"])
def test_spans_of_every_length_at_the_fastest_rates(start, device):
    """The lengths step through each device's wrap times, 40 ms to 29 s."""
    gl = start(device, f"{FAST},rates=worst,a32_doubles=1,heartbeat=0").context()
    for step in range(32):
        measure_draw(gl, duration=f"{int(30 * 1.26**step)}ms").check()


def test_thirty_seconds_of_draws_and_dispatches_under_nested_monitors(boot_unpreempted):
    gl = boot_unpreempted(f"{FAST},rates=worst,draw_time=5s").context()
    with full_monitor(gl, RENDER, "Wall Time") as outer:
        gl.draw()
        with full_monitor(gl) as inner:
            gl.draw(times=2)
            gl.dispatch(times=2)
        gl.draw()

    assert inner.check()["GPU Time Elapsed"] // NS_PER_S == 20
    assert outer.check()["GPU Time Elapsed"] // NS_PER_S == 30


def test_an_hour_of_frames_is_exact_in_flat_memory(boot_global):
    # Swapping buffers keeps a program a few frames ahead of the GPU; here the ring does.
    client = boot_global("speed=3600,idle_speed=1,ring=3,rates=worst,draw_time=2s")
    gl = client.context()

    def memory_B():
        gl.finish()
        return client.heap_B(), client.state()["bo_bytes"]

    with full_monitor(gl, RENDER, "Wall Time") as monitor:
        gl.draw(times=300, flush=True)
        early_heap_B, early_buffers_B = memory_B()
        gl.draw(times=1500, flush=True)
        late_heap_B, late_buffers_B = memory_B()

    assert monitor.check()["GPU Time Elapsed"] // NS_PER_S == 3600
    # Keeping those frames' snapshots would take 1.3 MB, and Haswell's reports 37 MB.
    assert late_buffers_B - early_buffers_B < 500_000
    assert late_heap_B - early_heap_B < 3_000_000


@pytest.mark.parametrize("wrap_ticks", [3 * 2**32, 2**36], ids=["32-bits", "36-bits"])
@pytest.mark.parametrize("duration_ms", [20, 30_000])
def test_a_span_across_the_timestamps_wrap(boot_global, wrap_ticks, duration_ms):
    client = boot_global(f"rates=worst,long_count=2997,long_time={duration_ms}ms")
    gl = client.context()
    timestamp_hz = client.log.device.timestamp_hz
    client.set(f"timestamp={wrap_ticks - 630 * timestamp_hz}")
    snapshot = measure_draw(gl).check().truth.spans[0].end
    wrap_ns = snapshot["ns"] + (wrap_ticks - snapshot["ticks"]) * NS_PER_S // timestamp_hz

    # Queued draws carry the GPU to the chosen moment, however slowly this test runs.
    block_gpu(gl)
    blocker = client.log.events("draw")[-1]
    free_ns = blocker["ns"] + blocker["duration_ns"]
    client.set(f"next_draw={wrap_ns - free_ns - duration_ms * 10**6 // 2}ns")
    gl.draw()
    with full_monitor(gl, RENDER, "Wall Time") as monitor:
        gl.draw(999)
    gl.flush()
    client.set(f"advance=10min,{FAST}")

    (span,) = monitor.check().truth.spans
    assert span.begin["ticks"] < wrap_ticks < span.end["ticks"]


@pytest.mark.parametrize("pause", ["7min", "40min"])
def test_the_wall_time_spans_a_pause_and_the_gpu_time_does_not(boot, pause):
    client = boot()
    gl = client.context()
    with full_monitor(gl, RENDER, "Wall Time") as monitor:
        gl.draw()
        gl.finish()
        client.set(f"advance={pause}")
        gl.draw()

    result = monitor.check()
    assert result["GPU Time Elapsed"] < NS_PER_S < 420 * NS_PER_S < result["Wall Time"]


@pytest.mark.parametrize("pause", ["4min", "10min"])
def test_a_long_span_that_is_read_late(boot_unpreempted, pause):
    client = boot_unpreempted(f"{FAST},rates=worst")
    gl = client.context()
    monitor = measure_draw(gl, duration=LONG)
    gl.finish()
    client.set(f"advance={pause}")
    monitor.check()


def test_more_than_a_day_is_flagged(boot):
    gl = boot("speed=100000,idle_speed=1,draw_time=30min").context()
    with gl.monitor(VERTICES) as day:
        gl.draw(times=47, flush=True)
    with gl.monitor(VERTICES) as more:
        gl.draw(times=49, flush=True)

    assert day.check()["gpu_time"] // NS_PER_S == 47 * 1800
    more.check(Status.TOO_LONG)


@pytest.mark.parametrize("device, options", [
    ("hsw", "unknowns=0"), ("hsw", "unknowns=1"), ("chv", "unknowns=0"), ("chv", "unknowns=1"),
    ("tgl", "heartbeat=0")])
def test_a_million_monitors_in_flight(start, device, options):
    """No log can hold so many, so they are held against a logged run of the same draws."""
    count, sizes = 1_000_000, 7
    names = ["VS Threads Dispatched", "GPU Core Clocks", VERTICES, "Result Status", "gpu_time"]

    def logged_truths(draws_ahead):
        logged = start(device, options).context()
        for size in range(sizes):
            logged.draw(1000 + size, times=draws_ahead)
            with logged.monitor(*names) as monitor:
                logged.draw(1 + size)
            yield monitor.check().truth

    truths = list(zip(logged_truths(1), logged_truths(0)))
    max_gpu_hz = start(device, options).context().client.log.device.max_gpu_hz

    client = start(device, f"{options},ring=1000000", logged=False)
    gl = client.context()
    counters = sorted(map(gl.counter, names), key=lambda counter: (counter.group, counter.id))
    # A measured draw keeps the stream open, which could not be opened again behind it.
    with gl.monitor(*names):
        block_gpu(gl)
    (first,) = gl.call("swarm", count, sizes,
                       *(number for each in counters for number in (each.group, each.id)))
    gl.flush()
    assert client.state()["draws"] == 1
    release_gpu(client)

    path = client.folder / "results"
    gl.call("save-swarm", first, count, path)
    rows = list(struct.iter_unpack("8xQ" * len(counters), path.read_bytes()))
    path.unlink()
    assert len(rows) == count
    for size, (truth, first_in_batch) in enumerate(truths):
        for row in set(rows[size::sizes]):
            values = {counter.name: value for counter, value in zip(counters, row)}
            assert values["Result Status"] == Status.EXACT
            assert values[VERTICES] == 3 * (1 + size)
            assert values["VS Threads Dispatched"] == truth.value("VS Threads Dispatched")
            # A span also holds whatever state its draw has to set, so times vary a little.
            assert any(values["gpu_time"] == pytest.approx(each.value("gpu_time"), abs=2000)
                       for each in (truth, first_in_batch))
            assert values["GPU Core Clocks"] == pytest.approx(
                values["gpu_time"] * max_gpu_hz / NS_PER_S, abs=160)
