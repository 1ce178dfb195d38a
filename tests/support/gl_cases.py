# SPDX-License-Identifier: MIT
"""Devices, counters and scenes that several GL tests share."""

import time

import pytest

from support import places
from support.gl_client import ASAN, HANG_S, TSAN
from support.true_values import Status

CROCUS_DEVICES = ["hsw-gt1", "hsw-gt2", "hsw-gt3", "bdw-gt2", "bdw-gt3", "chv"]
# One for each generation under iris, and then every other XML file that the simulator has.
IRIS_DEVICES = ["bdw-iris", "skl", "icl", "tgl"]
MORE_IRIS_DEVICES = ["skl-gt3", "skl-gt4", "kbl", "cfl", "bxt", "glk", "ehl", "tgl-gt1", "rkl",
                     "adl", "rpl", "icl-48", "tgl-80"]
OA_DEVICES = CROCUS_DEVICES + IRIS_DEVICES + MORE_IRIS_DEVICES
PLATFORMS = ["hsw", "bdw", "chv", *IRIS_DEVICES]
STATISTICS_GROUP = "Pipeline Statistics Registers"
VERTICES = "N vertices submitted"
INVOCATIONS = "N compute shader invocations"

# Two sets that every OA platform has, and that each have counters of their own.
RENDER = "RenderBasic"
COMPUTE = "ComputeBasic"

# A span this long needs the stream's reports on Haswell and Cherryview alike. With FAST it takes
# little real time, and the clock does not race on while the test thinks.
LONG = "30s"
FAST = "speed=1000,idle_speed=1"

# Another process runs between any two batches, and from Gen9 preempts each every 300 us.
PREEMPTING = "timeslice=300us,rival=300us"
RIVAL = f"{PREEMPTING},foreign=300us,draw_time=1ms"

on_every_driver = pytest.mark.parametrize("driver", [places.OURS, ASAN, TSAN])


def set_counters(gl, symbol):
    return gl.groups[gl.client.log.metric_sets[symbol].name].listed


def full_monitor(gl, symbol=RENDER, *more):
    """A monitor of a whole set and all statistics."""
    return gl.monitor(*set_counters(gl, symbol), *gl.groups[STATISTICS_GROUP].listed, *more)


def measure_draw(gl, symbol=RENDER, duration=None):
    """An ended, submitted monitor around one draw, which may be made to last long."""
    if duration:
        gl.flush()
    with full_monitor(gl, symbol) as monitor:
        if duration:
            gl.client.set(f"next_draw={duration}")
        gl.draw()
    gl.flush()
    return monitor


def refine_context_clock(gl):
    """Until Gen11's driver has timed a span this long, only the full set of reports can tell that
    one was not switched out."""
    if gl.client.log.description["verx10"] == 110:
        measure_draw(gl, duration=LONG).check()


def has_reports_per_context(client):
    return client.log is not None and client.log.description["verx10"] >= 120


def among_contexts(client):
    """The statuses of a measurement that other contexts run beside, of which the stream is
    filtered on one."""
    if client.log.description["verx10"] < 90:
        return [Status.EXACT]
    return [Status.EXACT, Status.PREEMPTED, Status.REPORTS_LOST]


def mixed_work(gl):
    """With a dispatch wherever the OA unit counts one."""
    gl.clear()
    gl.draw(1000 + gl.client.new_size())
    if not has_reports_per_context(gl.client):
        gl.dispatch()
    gl.flush()
    gl.draw(indexed=True)
    gl.blit()


def block_gpu(gl):
    """Gives the GPU a draw that outlasts any test, until release_gpu()."""
    gl.finish()
    earlier = gl.client.state()["draws"]
    gl.client.set("next_draw=10min")
    gl.draw()
    gl.flush()
    wait_until(lambda: gl.client.state()["draws"] > earlier)


def release_gpu(client):
    client.set("advance=10min")


def wait_until(condition):
    deadline = time.monotonic() + HANG_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)
