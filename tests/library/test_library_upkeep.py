# SPDX-License-Identifier: MIT
"""The library on a machine that is in use: late writes, context switches and resets."""

import resource
import time
from ctypes import byref, c_size_t, c_void_p

import pytest
from library.binding import Status
from library.test_library_sampler import take, true_a0

MIXED = ["GpuCoreClocks", "vertices", "gpu_time", "A0", "A32", "C2"]


@pytest.mark.parametrize("device", ["hsw", "bdw", "skl", "tgl"])
@pytest.mark.parametrize("last", ["post-sync", "report"])
def test_a_poll_never_sees_part_of_a_bracket(gpu, device, last):
    query = gpu.query(MIXED)
    gpu.raw.set(f"rates=dense,write_gap=100ms,lands_last={last}")
    assert gpu.raw.submit(query.around(gpu.raw.draw(300))) == 0
    while (polled := query.read(flags=0))[0] == Status.NOT_READY:
        time.sleep(0.001)
    assert gpu.raw.wait() == 0
    assert polled == (Status.OK, query.check())


def test_haswells_end_of_pipe_sync_leaves_the_callers_registers_alone(gpu):
    start_instance = 0x243c
    query = gpu.query(MIXED, registers=[start_instance])
    gpu.raw.run([0x11000001, start_instance, 77, *query.around([])])
    assert query.register(0) == (77, 77)


@pytest.mark.parametrize("device", ["bdw", "bdw-gt3"])
def test_the_fastest_narrow_counter_is_exact(gpu, device):
    query, sampler = gpu.query(MIXED), gpu.try_sampler(["A32"])
    gpu.raw.set("rates=worst,idle_speed=1,speed=100,next_draw=3s")
    gpu.raw.run(query.around(gpu.raw.draw(3)))
    counted = query.check()["A32"]
    assert take(gpu, "sampler_now", sampler)[1].values[0].u64 == counted > 2**33


@pytest.mark.parametrize("device", ["bdw"])
def test_a_long_bracket_after_context_switches_have_filled_the_buffer(gpu, device):
    query = gpu.query(MIXED)
    gpu.raw.set("desktop=240,advance=6min")
    batch = query.around(gpu.raw.draw(3))
    gpu.raw.set("rates=worst,idle_speed=1,speed=200,next_draw=20s")
    gpu.raw.run(batch)
    assert gpu.log.events("overflow") and query.check()["A0"] > 2**33


@pytest.mark.parametrize("device", ["bdw"])
def test_context_switches_do_not_crowd_a_bracket_out_of_the_history(gpu, device):
    query, sampler = gpu.query(MIXED), gpu.try_sampler(["A0"])
    gpu.raw.set("rates=worst,idle_speed=1,speed=200,next_draw=20s")
    gpu.raw.run(query.around(gpu.raw.draw(3)))
    for _ in range(10):
        gpu.raw.set("desktop=240,advance=1min")
        take(gpu, "sampler_now", sampler)
    query.check()


def test_a_sampler_leaves_a_disabled_bracket_its_history(gpu):
    query, sampler = gpu.query(["A0"]), gpu.try_sampler(["A0"])
    gpu.raw.set("rates=worst,next_draw=400ms")
    gpu.raw.run(query.around(gpu.raw.draw(3)))
    assert query.disable() == Status.OK
    for pause in ("0", "1s", "9min", "9min", "1s"):
        gpu.raw.set(f"advance={pause}")
        assert take(gpu, "sampler_now", sampler)[0] == Status.OK
    assert query.check()["A0"] == true_a0(gpu)


def reset(gpu, stops):
    gpu.raw.set(f"rates=dense,reset_stops_oa={stops},foreign_reset=1")
    while not gpu.raw.state()["resets"]:
        time.sleep(0.001)


@pytest.mark.parametrize("device", ["hsw", "bdw", "skl", "tgl"])
@pytest.mark.parametrize("stops", [0, 1])
def test_a_foreign_reset_costs_one_bracket(gpu, device, stops):
    query = gpu.query(MIXED)
    reset(gpu, stops)
    gpu.raw.run(query.around(gpu.raw.draw(3)))
    assert query.read()[0] in (Status.OK, *[Status.REPORTS_LOST] * stops)
    gpu.raw.run(query.around(gpu.raw.draw(300)))
    assert query.check()["C2"] and gpu.raw.state()["stream_opens"] == 1 + stops


@pytest.mark.parametrize("device", ["hsw", "bdw", "skl", "tgl"])
@pytest.mark.parametrize("stops", [0, 1])
def test_a_foreign_reset_costs_one_sample(gpu, device, stops):
    sampler = gpu.try_sampler(["A0", "gpu_cycles"])
    reset(gpu, stops)
    assert take(gpu, "sampler_now", sampler)[0] == (Status.REPORTS_LOST if stops else Status.OK)

    before = true_a0(gpu)
    gpu.raw.run(gpu.raw.draw(3000))
    status, sample = take(gpu, "sampler_now", sampler)
    assert (status, sample.values[0].u64) == (Status.OK, true_a0(gpu) - before)
    assert sample.values[1].u64 > 0


def test_a_recording_goes_on_after_a_foreign_reset(gpu):
    recorder = gpu.lib.make("recorder_create", gpu.device, gpu.find_set("RenderBasic"), 10**7)
    info = gpu.lib.recorder_info(recorder).contents
    reset(gpu, 1)

    def read_until(condition):
        for _ in range(300):
            gpu.lib.recorder_read(recorder, 10**8, byref(c_void_p()), byref(c_size_t()))
            if condition():
                return True

    assert read_until(lambda: info.loss_count == 1)
    earlier = info.report_count
    assert read_until(lambda: info.report_count > earlier + 5) and info.loss_count == 1


def test_running_out_of_descriptors_is_named(gpu):
    query = gpu.try_query(MIXED)
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (0, limits[1]))
    outcomes = [(query.enable(), gpu.lib.error),
                (gpu.lib.make("open_fd", gpu.raw.fd), gpu.lib.error),
                (gpu.lib.make("open", None), gpu.lib.error)]
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)

    for status, error in outcomes:
        assert status == Status.NO_DESCRIPTORS and "file descriptors" in error
    assert query.enable() == Status.OK
