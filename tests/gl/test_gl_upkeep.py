# SPDX-License-Identifier: MIT
"""The stream on a machine that is in use: context switches, resets, and a program that idles."""

import resource
import time

import pytest

from support import places
from support.gl_cases import (FAST, LONG, VERTICES, block_gpu, full_monitor, measure_draw,
                              release_gpu, wait_until)
from support.gl_client import TSAN
from support.true_values import Status


@pytest.mark.parametrize("device", ["bdw", "bdw-gt3", "chv"])
def test_the_shader_memory_counter_gains_two_a_clock_in_each_subslice(start, device):
    gl = start(device, f"{FAST},rates=worst").context()
    with gl.monitor("Shader Memory Accesses") as monitor:
        gl.client.set("next_draw=4s")
        gl.draw()
    assert monitor.check()["Shader Memory Accesses"] > 2**33


@pytest.mark.parametrize("device", ["kbl", "icl"])
def test_a33_is_exact_at_the_rate_that_a_real_kaby_lake_has_shown(start, device):
    gl = start(device, f"{FAST},rates=worst,heartbeat=0").context()
    for step in range(12):
        with gl.monitor("A33", "Raw Clock") as monitor:
            gl.client.set(f"next_draw={int(150 * 1.15**step)}ms")
            gl.draw()
        result = monitor.check()
    assert result["A33"] > 2**32 and result["A33"] / result["Raw Clock"] > 6.5


def test_a_long_span_after_many_small_batches(start):
    client = start("bdw", "foreign=1us,rates=worst", logged=False)
    gl = client.context()
    monitor = gl.monitor("GPU Core Clocks", "A32")
    with monitor:
        gl.draw()
    gl.draw(1, times=40_000, flush=True)
    gl.finish()

    client.set(f"{FAST},next_draw={LONG}")
    with monitor:
        gl.draw()
    values = monitor.read()
    assert values["Result Status"] == Status.EXACT
    # A clock of 1 GHz, and three subslices.
    assert values["GPU Core Clocks"] == pytest.approx(30e9, rel=1e-3)
    assert values["A32"] == pytest.approx(6 * 30e9, rel=0.1)


@pytest.mark.parametrize("unknowns", [0, 1])
def test_a_long_span_after_a_desktop_has_filled_the_buffer(start, unknowns):
    client = start("bdw", f"unknowns={unknowns},{FAST},rates=worst,desktop=240")
    gl = client.context()
    measure_draw(gl).check()
    client.set("advance=6min")
    time.sleep(0.05)  # a real pause passes on the CPU's clock too
    assert client.log.events("overflow")
    measure_draw(gl, duration=LONG).check()


@pytest.mark.parametrize("unknowns", [0, 1])
def test_the_unit_is_not_restarted_under_queued_snapshots(start, unknowns):
    """Unread for minutes, the buffer may be full of other processes' context switches."""
    client = start("bdw", f"unknowns={unknowns},long_count=2997,long_time=10min")
    gl = client.context()
    measure_draw(gl).check()
    block_gpu(gl)
    long = measure_draw(gl, duration="2s")
    gl.draw(999)
    queued = measure_draw(gl)

    client.set("advance=11min,lose_buffer=1")
    for _ in range(20):
        assert not long.available()
        time.sleep(0.002)
    assert client.log.events("buffer_lost") == []
    release_gpu(client)
    long.check(Status.REPORTS_LOST)
    queued.check()


@pytest.mark.parametrize("stops", [0, 1])
class TestResetByAnotherProcess:
    def begin(self, start, device, stops, options=""):
        client = start(device, f"reset_stops_oa={stops},rates=dense,{options}")
        gl = client.context()
        measure_draw(gl).check()
        gl.finish()
        return client, gl

    @pytest.mark.parametrize("device", ["hsw", "bdw", "skl", "icl", "tgl"])
    def test_an_administrator_is_told_and_loses_nothing(self, start, device, stops):
        client, gl = self.begin(start, device, stops, "admin=1")
        client.set("full_reset=1")
        measure_draw(gl).check()

    # From Gen9 the stream is filtered, and silent whenever its context is.
    @pytest.mark.parametrize("device", ["hsw", "bdw", "bdw-iris"])
    def test_a_silent_stream_tells_anybody(self, start, device, stops):
        client, gl = self.begin(start, device, stops)
        client.set("foreign_reset=1")
        wait_until(lambda: client.state()["resets"])
        # Long enough for a silence, and short of the second after which an idle stream closes.
        client.set("advance=5s")
        time.sleep(0.02)
        measure_draw(gl).check()
        assert client.state()["stream_opens"] >= 1 + stops

    @pytest.mark.parametrize("device", ["hsw", "bdw", "skl", "icl", "tgl"])
    @pytest.mark.parametrize("nested", [False, True], ids=["alone", "inside-another"])
    def test_otherwise_it_costs_one_measurement(self, start, device, stops, nested):
        client, gl = self.begin(start, device, stops)
        if nested:
            full_monitor(gl).begin()
        client.set("foreign_reset=1")
        wait_until(lambda: client.state()["resets"])
        measure_draw(gl).check(Status.EXACT, *[Status.REPORTS_LOST] * stops)
        measure_draw(gl).check()


@pytest.mark.parametrize("device", ["hsw", "skl", "tgl"])
class TestInnocentBatchThatRunsAgain:
    """After a reset of the whole GPU, such a batch writes its snapshots a second time."""

    def measure_and_stall(self, start, device):
        """A measured draw of 15 vertices has run, and its batch is stuck in the next draw."""
        client = start(device, "heartbeat=0,draw_time=10min")
        gl = client.context()
        with gl.monitor(VERTICES) as monitor:
            gl.draw(5)
        gl.draw(7)
        gl.flush()
        wait_until(lambda: client.state()["draws"] == 1)
        client.set("advance=11min")
        wait_until(lambda: client.state()["draws"] == 2)
        return client, gl, monitor

    def reset(self, client):
        client.set("full_reset=1")
        wait_until(lambda: client.state()["draws"] == 3)

    def test_its_new_begin_is_not_paired_with_its_old_end(self, start, device):
        client, gl, monitor = self.measure_and_stall(start, device)
        self.reset(client)
        assert not monitor.available()
        client.set("advance=21min")
        assert monitor.read()[VERTICES] == 15

    def test_it_writes_into_no_later_measurement(self, start, device):
        client, gl, monitor = self.measure_and_stall(start, device)
        assert monitor.read()[VERTICES] == 15
        with monitor:
            gl.draw(100)
        gl.flush()
        self.reset(client)
        client.set("advance=11min")
        wait_until(lambda: client.state()["draws"] == 4)
        assert not monitor.available()
        client.set("advance=21min")
        assert monitor.read()[VERTICES] == 300


def wait_for_idle_close(client):
    kinds = "rpc", "stream_enable", "stream_close"
    wait_until(lambda: not client.state()["stream_open"])
    # The simulator logs a close only after the time that the kernel takes for it.
    wait_until(lambda: client.log.events(*kinds)[-1]["event"] == "stream_close")
    last_use, closing = client.log.events(*kinds)[-2:]
    return (closing["ns"] - last_use["ns"]) / 1e9


@pytest.mark.parametrize("device, options, driver", [
    ("hsw", "add_set=all,paranoid=1,unknowns=1", places.OURS), ("bdw", "", TSAN)])
def test_an_idle_stream_closes_whatever_the_monitors_are_doing(start, device, options, driver):
    client = start(device, f"{FAST},rates=worst,{options}", driver=driver)
    gl = client.context()
    unread = measure_draw(gl, duration=LONG)
    gl.finish()
    active = full_monitor(gl).begin()
    with full_monitor(gl) as unsubmitted:
        gl.draw()
    gl.drain()

    assert 0.8 < wait_for_idle_close(client) < 5
    unread.check()
    assert not client.state()["stream_open"]

    gl.draw()
    active.end()
    unsubmitted.check()
    active.check()
    measure_draw(gl).check()
    assert client.state()["stream_opens"] == 2


@pytest.mark.parametrize("device", ["hsw", "bdw"])
def test_report_commands_are_dropped_if_another_process_took_the_idle_stream(start, device):
    client = start(device, "unknowns=1")
    gl = client.context()
    with full_monitor(gl) as unsubmitted:
        gl.draw()
    gl.drain()
    wait_for_idle_close(client)

    client.set("oa_held=1")
    assert unsubmitted.check(Status.HELD)[VERTICES] > 0
    assert client.state()["rpcs"] == 0
    client.set("oa_held=0")
    measure_draw(gl).check()


def test_the_stream_stays_open_for_queued_snapshots(start):
    client = start("hsw", "unknowns=1")
    gl = client.context()
    measure_draw(gl).check()
    block_gpu(gl)
    queued = measure_draw(gl)
    time.sleep(2)
    assert client.state()["stream_open"]
    release_gpu(client)
    queued.check()


@pytest.mark.parametrize("moment", ["listing", "measuring"])
def test_running_out_of_descriptors_is_named(start, moment):
    client = start("hsw")
    gl = client.context()
    gl.draw()
    gl.finish()
    monitor = full_monitor(gl) if moment == "measuring" else None

    limits = resource.prlimit(client.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(client.process.pid, resource.RLIMIT_NOFILE, (0, limits[1]))
    if monitor:
        with monitor:
            gl.draw(5)
        values = monitor.read()
        assert (values["Result Status"], values[VERTICES]) == (Status.NO_DESCRIPTORS, 15)
    else:
        assert not gl.groups
    resource.prlimit(client.process.pid, resource.RLIMIT_NOFILE, limits)

    assert client.warnings() and all("file descriptors" in each for each in client.warnings())
    with full_monitor(client.context()) as monitor:
        pass
    assert monitor.read()["Result Status"] == Status.EXACT
