# SPDX-License-Identifier: MIT
"""The sampler gives the whole GPU's true counts, or a status."""

import math
from ctypes import POINTER, byref

import pytest
from library import binding
from library.binding import Status

SECOND_NS = 10**9


def take(gpu, function, *arguments):
    sample = POINTER(binding.Sample)()
    status = getattr(gpu.lib, function)(*arguments, byref(sample))
    assert bool(sample) == (status != Status.NOT_READY)
    return status, binding.Sample.from_buffer_copy(sample.contents) if sample else None


def true_a0(gpu):
    return sum(event["a"][0] for event in gpu.log.events("draw", "foreign"))


@pytest.mark.parametrize("device", ["hsw", "bdw", "chv"])
def test_it_tells_which_names_it_supports(gpu, device):
    names = ["vertices", "gpu_cycles", "no such thing", "EU Active", "texels", "SamplersBusy",
             "TypedBytesRead"]
    sampler = gpu.try_sampler(names)
    expected = [Status.UNSUPPORTED, Status.OK, Status.UNSUPPORTED, *[Status.OK] * 3,
                Status.OTHER_PASS]
    assert [gpu.lib.sampler_supports(sampler, index) for index in range(7)] == expected

    _, sample = take(gpu, "sampler_now", sampler)
    for index, status in enumerate(expected):
        assert math.isnan(gpu.lib.sample_total(byref(sample), index)) == (status != Status.OK)
    assert gpu.try_sampler(["fragments"]) == Status.UNSUPPORTED and "context" in gpu.lib.error


@pytest.mark.parametrize("device", ["hsw", "bdw", "skl", "icl", "tgl"])
@pytest.mark.parametrize("options", ["", "unknowns=1,timestamp=wrap36,lose_every=4"])
def test_now_holds_all_finished_work_of_every_process(gpu, device, options):
    sampler = gpu.try_sampler(["A0", "gpu_cycles", "gpu_time", "EuActive"])
    gpu.raw.set("rates=worst,foreign=30ms,draw_time=100ms")
    before = 0
    for _ in range(3):
        gpu.raw.run(gpu.raw.draw(3))
        status, sample = take(gpu, "sampler_now", sampler)
        assert (status, sample.values[0].u64) == (Status.OK, true_a0(gpu) - before)
        before = true_a0(gpu)

    a0, cycles, time_ns = (sample.values[index].u64 for index in range(3))
    assert time_ns == sample.duration_ns
    assert gpu.lib.sample_per_second(byref(sample), 1) == pytest.approx(gpu.info.max_gpu_hz, 1e-5)
    assert gpu.lib.sample_per(byref(sample), 0, 1) == a0 / cycles
    assert math.isnan(gpu.lib.sample_per_second(byref(sample), 3))
    assert gpu.lib.sampler_totals(sampler).contents.values[0].u64 == before > 2**32


def test_continuous_samples_keep_their_beat_however_late_they_are_asked_for(gpu):
    sampler = gpu.try_sampler(["A0"], period_ns=3 * 10**6)
    assert take(gpu, "sampler_next", sampler, 3600 * SECOND_NS, 10**6) == (Status.NOT_READY, None)
    gpu.raw.set("rates=worst,next_draw=5s")
    assert gpu.raw.submit(gpu.raw.draw(3)) == 0
    gpu.raw.set("advance=30s")

    end_ns = total = 0
    for beat in range(1, 26):
        status, sample = take(gpu, "sampler_next", sampler, SECOND_NS, 0)
        assert (status, sample.start_ns) == (Status.OK, end_ns)
        end_ns += sample.duration_ns
        total += sample.values[0].u64
        assert 0 <= end_ns - beat * SECOND_NS < 3 * 10**6
    assert total == true_a0(gpu)


@pytest.mark.parametrize("fault", [
    "lose_for=1s,advance=1s", "restart_zeroes=1,lose_buffer=1", "restart_zeroes=1,advance=1h",
    # One and sixteen turns of the reports' 32-bit time, less a little.
    "lose_for=343.58s,advance=343.58s", "mute=1,advance=5497.54s,mute=0,lose_buffer=1",
])
def test_a_gap_costs_one_sample(gpu, fault):
    sampler = gpu.try_sampler(["A0", "gpu_cycles"])
    gpu.raw.set(f"rates=dense,{fault}")
    status, sample = take(gpu, "sampler_now", sampler)
    assert (status, sample.duration_ns, sample.values[1].u64) == (Status.REPORTS_LOST, 0, 0)

    take(gpu, "sampler_now", sampler)
    gpu.raw.run(gpu.raw.draw(3000))
    status, sample = take(gpu, "sampler_now", sampler)
    assert (status, sample.values[0].u64) == (Status.OK, true_a0(gpu))
    totals = gpu.lib.sampler_totals(sampler).contents
    assert (totals.status, totals.values[0].u64) == (Status.REPORTS_LOST, true_a0(gpu))


def test_silence_ends_every_wait(gpu):
    sampler = gpu.try_sampler(["A0"])
    gpu.raw.set("mute=1")
    while take(gpu, "sampler_next", sampler, 10**7, 2**64 - 1)[0] == Status.OK:
        pass
    assert take(gpu, "sampler_now", sampler)[0] == Status.REPORTS_LOST
    assert gpu.try_sampler(["A0"]) == Status.REPORTS_LOST and "no reports" in gpu.lib.error


def test_a_sampler_and_a_long_bracket_share_the_reports(gpu):
    sampler, query = gpu.try_sampler(["A0"]), gpu.query(["A0"])
    gpu.raw.set("rates=worst,next_draw=400ms")
    assert gpu.raw.submit(query.around(gpu.raw.draw(3))) == 0
    while gpu.raw.wait(0):
        take(gpu, "sampler_now", sampler)
    assert query.check()["A0"] == true_a0(gpu)
    take(gpu, "sampler_now", sampler)
    assert gpu.lib.sampler_totals(sampler).contents.values[0].u64 == true_a0(gpu)
