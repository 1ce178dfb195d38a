# SPDX-License-Identifier: MIT
"""read() and poll(). Periods are minutes long and the clock jumps, so load cannot matter."""

import struct
import time
from errno import EAGAIN, EINTR, EIO, ENOSPC

import pytest
from sim.raw_i915 import (
    BUFFER_LOST, CTX, DISABLE, ENABLE, EXPONENT, POLL, REPORT_LOST, SAMPLE, SECOND_NS, delta,
    readable,
)

# A report every 687 / 2 s, and the kernel's timer every 100 s.
SLOW = {EXPONENT: 31, POLL: 100 * SECOND_NS}


def slow_stream(boot, name="hsw", options=""):
    gpu = boot(name, options)
    return gpu, gpu.open_stream(gpu.add_config(), SLOW)


@pytest.mark.parametrize("newest_waits", [0, 1])
def test_the_newest_report_is_late(boot, newest_waits):
    gpu, stream = slow_stream(boot, options=f"newest_waits={newest_waits}")
    gpu.set("advance=410s")
    assert not readable(stream) and gpu.read(stream) == -EAGAIN
    gpu.set("advance=100s")
    assert readable(stream) == (not newest_waits)
    gpu.set("advance=200s")
    assert readable(stream) and gpu.kinds(stream) == [SAMPLE]
    assert not readable(stream)


def test_read_errors(boot):
    gpu, stream = slow_stream(boot)
    gpu.set("advance=1210s,eintr_reads=1")
    assert [gpu.read(stream), gpu.read(stream, 263)] == [-EINTR, -ENOSPC]
    assert len(gpu.read(stream, 527)) == 1 and readable(stream)
    gpu.ioctl(stream, DISABLE)
    assert gpu.read(stream) == -EIO
    gpu.ioctl(stream, ENABLE)
    assert gpu.read(stream) == -EAGAIN
    gpu.close_stream(stream)
    assert gpu.read(gpu.open_stream(2, flags=0)) == -EIO


def test_blocking_read_and_poll_wake_by_themselves(boot):
    gpu = boot()
    stream = gpu.open_stream(gpu.add_config(), {EXPONENT: 14}, flags=0)
    reports = gpu.read(stream)
    assert readable(stream, 30_000)
    reports += gpu.read(stream)
    assert delta(reports[0][1], reports[1][1], 1) == 2**15


@pytest.mark.parametrize("zeroes", [0, 1])
def test_overflow_discards_everything(boot, zeroes):
    gpu = boot("chv", f"restart_zeroes={zeroes}")
    stream = gpu.open_stream(gpu.add_config(), {EXPONENT: 20})
    gpu.set("rates=dense")
    gpu.run([*gpu.draw(3), *gpu.stall(), *gpu.rpc(0)])
    gpu.set("advance=10800s")
    assert gpu.log("overflow") == []
    gpu.set("advance=200s")
    assert gpu.kinds(stream) == [BUFFER_LOST]
    gpu.run(gpu.rpc(256))
    assert gpu.report(0)[4] != 0
    assert gpu.report(1)[4] == (0 if zeroes else gpu.report(0)[4])


@pytest.mark.parametrize("name, again", [("hsw", []), ("chv", [REPORT_LOST])])
def test_haswell_tells_of_lost_reports_once(boot, name, again):
    gpu, stream = slow_stream(boot, name)
    gpu.set("lose_reports=1,advance=1210s")
    assert gpu.kinds(stream) == [REPORT_LOST, SAMPLE, SAMPLE]
    gpu.set("lose_after=0,lose_for=300s,advance=700s")
    assert gpu.kinds(stream) == [*again, SAMPLE]


def test_late_missing_and_lost_buffer(boot):
    gpu, stream = slow_stream(boot)
    gpu.set("report_delay=1000s,advance=1210s")
    assert gpu.read(stream) == -EAGAIN
    gpu.set("mute=1,advance=1h")
    assert gpu.kinds(stream) == [SAMPLE] * 3
    gpu.set("lose_buffer=1")
    assert gpu.kinds(stream) == [BUFFER_LOST]


@pytest.mark.parametrize(
    "fault, kind, size, length",
    [("zero-size", 1, 0, 264), ("short", 1, 136, 136), ("oversize", 1, 0xFFF8, 264),
     ("unknown-type", 0x7F, 264, 264), ("truncated", 1, 264, 136)],
)
def test_malformed_records(boot, fault, kind, size, length):
    gpu, stream = slow_stream(boot)
    gpu.set(f"malformed={fault},advance=510s")
    data = gpu.read_bytes(stream)
    assert (*struct.unpack_from("<I2xH", data), len(data)) == (kind, size, length)


def test_gen8_filter(boot):
    gpu = boot("bdw", "speed=100000,idle_speed=1")
    ours, theirs = gpu.context(), gpu.context()
    stream = gpu.open_stream(gpu.add_config(), {**SLOW, CTX: ours})
    gpu.set("draw_time=700s")
    gpu.run(gpu.draw(3), ctx=theirs)
    gpu.run(gpu.draw(3), ctx=ours)
    gpu.set("advance=1h")
    timer, switch, valid = 1 << 19, 1 << 22, 1 << 25
    assert [(report[0], report[2]) for _, report in gpu.read(stream)] == [
        (switch | valid, 0xFFFFFFFF), (switch, 0xFFFFFFFF), (switch | valid, 0x1FFFFF),
        (timer | valid, 0x1FFFFF), (timer | valid, 0x1FFFFF), (switch, 0xFFFFFFFF),
    ]


def test_periodic_reports_add_up_over_an_hour(boot):
    gpu = boot("hsw-gt3", "rates=worst,speed=100000,idle_speed=1,next_draw=1h")
    stream = gpu.open_stream(gpu.intel_set("RenderBasic"), {EXPONENT: 19})
    gpu.run(gpu.measured(gpu.draw(3)))
    gpu.set("advance=1s")
    reports = [report for _, report in gpu.read(stream, 20 << 20)]
    (draw,) = gpu.log("draw")
    assert draw["duration_ns"] == 3600 * SECOND_NS
    assert draw["a"][0] == 2 * 40 * 1300 * 10**6 * 3600
    chain = [gpu.report(0), *reports]
    assert sum(delta(a, b, 48) for a, b in zip(chain, chain[1:])) == draw["b"][0] > 2**40


@pytest.mark.parametrize("name, overflows", [("hsw", 0), ("bdw", 1)])
def test_a_desktops_context_switches_fill_the_buffer(boot, name, overflows):
    gpu = boot(name, "desktop=240")
    gpu.open_stream(gpu.add_config(), SLOW)
    gpu.set("advance=200s")
    assert gpu.log("overflow") == []
    gpu.set("advance=80s")
    assert len(gpu.log("overflow")) == overflows


def test_the_fastest_rates_reach_intels_bounds(boot):
    """Two messages a clock in each of six subslices, and a cache line in each of two slices."""
    gpu = boot("bdw-gt3", "rates=worst,next_draw=1ms")
    gpu.open_stream(gpu.intel_set("RenderBasic"))
    gpu.run(gpu.draw(3))
    (draw,) = gpu.log("draw")
    assert all(11.8 < draw["a"][index] / draw["clock"] <= 12 for index in (32, 34, 35))
    assert draw["a"][33] / draw["clock"] == pytest.approx(2 * 7.17, rel=0.02)
    assert all(1.9 < count / draw["clock"] <= 2 for count in draw["b"] + draw["c"])


def test_the_state_tells_how_long_streams_were_open(boot):
    gpu, stream = slow_stream(boot)
    time.sleep(0.02)
    assert gpu.state()["stream_open_ns"] >= 20_000_000
    gpu.close_stream(stream)
    closed = gpu.state()
    assert closed["stream_open_ns"] == 0
    assert gpu.state()["stream_open_total_ns"] == closed["stream_open_total_ns"] >= 20_000_000
