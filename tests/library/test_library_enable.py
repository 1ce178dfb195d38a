# SPDX-License-Identifier: MIT
"""Who gets the OA unit, and what the others are told."""

import ctypes
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref

import pytest
from library import binding
from library.binding import Status


def test_the_first_user_opens_the_stream_and_the_last_closes_it(gpu):
    first = gpu.try_query(set="ComputeBasic")
    assert not gpu.raw.state()["stream_open"]
    assert (first.enable(), first.enable()) == (Status.OK, Status.OK)
    gpu.device = gpu.lib.make("open", None)
    second, sampler = gpu.query(["EuActive"]), gpu.try_sampler(["GpuBusy"])
    assert gpu.lib.sampler_set(sampler).contents.symbol == b"ComputeBasic"

    for leave in (first.disable, second.disable, lambda: gpu.lib.sampler_destroy(sampler),
                  first.disable):
        assert gpu.raw.state()["stream_open"]
        leave()
    assert (gpu.raw.state()["stream_open"], gpu.raw.state()["stream_opens"]) == (False, 1)
    assert first.disable() == Status.INVALID


def test_a_conflicting_set_is_refused_with_its_cause(gpu):
    running, other = gpu.query(set="RenderBasic"), gpu.try_query(["EuTypedReads0"])
    assert other.enable() == Status.BUSY
    assert "RenderBasic" in gpu.lib.error and "ComputeExtended" in gpu.lib.error
    recorded = gpu.find_set("MemoryReads")
    assert gpu.lib.make("recorder_create", gpu.device, recorded, 10**6) == Status.BUSY

    gpu.lib.query_destroy(running.handle)
    recorder = gpu.lib.make("recorder_create", gpu.device, recorded, 10**6)
    assert other.enable() == Status.BUSY and "recorder" in gpu.lib.error
    gpu.lib.recorder_destroy(recorder)
    assert other.enable() == Status.OK and gpu.raw.state()["set"] == "ComputeExtended"


def test_counters_of_two_sets_are_refused_by_name(gpu):
    assert gpu.try_query(["EuTypedReads0", "GpuBusy", "SamplersBusy", "A1"]) == Status.OTHER_PASS
    assert "SamplersBusy" in gpu.lib.error
    assert gpu.try_query(["GpuBusy", "EuTypedReads0"], set="RenderBasic") == Status.OTHER_PASS
    assert "EuTypedReads0" in gpu.lib.error


@pytest.mark.parametrize("device, options, status, cure", [
    ("hsw", "oa_held=1", Status.HELD, "another process"),
    ("hsw", "paranoid=1", Status.DENIED, "crocus-perf setup"),
    ("bdw", "paranoid=1,add_set=all", Status.DENIED, "perf_stream_paranoid=0"),
    ("chv", "fail_stream=1", Status.NO_MEMORY, "memory"),
])
def test_a_refusal_names_its_cure(gpu, device, options, status, cure):
    query = gpu.try_query(["EuActive"])
    assert query.enable() == status and cure in gpu.lib.error
    assert query.disable() == Status.INVALID


@pytest.mark.parametrize("options", ["paranoid=1,add_set=all", "paranoid=1,add_set=all,unknowns=1"])
def test_unprivileged_haswell_counts_one_context(gpu, options):
    own, other = gpu.raw.context(), gpu.raw.context()
    query = gpu.query(set="RenderBasic", context=own)
    gpu.raw.run(query.around(gpu.raw.draw(300)), ctx=own)
    assert query.check()["VS Threads Dispatched"] > 0

    assert query.enable(other) == Status.BUSY and "context" in gpu.lib.error
    query.disable()
    assert gpu.try_sampler(["GpuBusy"]) == Status.DENIED


def test_threads_share_the_unit(gpu):
    shared = gpu.try_query(set="RenderBasic")

    def work(thread):
        query = shared if thread < 2 else gpu.try_query(["EuTypedReads0", "VsThreads"])
        measured = 0
        while measured < 20:
            status = query.enable()
            assert status in (Status.OK, Status.BUSY)
            if status == Status.OK:
                gpu.raw.run(query.around(gpu.raw.draw(60 * (thread + 1)), 1024 * thread))
                status, values = query.read(1024 * thread)
                assert (status, values["VS Threads Dispatched"]) == (Status.OK, 30 * (thread + 1))
                assert query.disable() == Status.OK
                measured += 1

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert not gpu.raw.state()["stream_open"]


def test_structures_of_other_sizes(gpu):
    size_B = ctypes.sizeof(binding.QueryOptions)

    def create(struct_B, tail):
        options = ctypes.create_string_buffer(bytes(binding.QueryOptions(struct_B)) + tail)
        return gpu.lib.make("query_create", gpu.device, byref(options))

    assert create(0, b"") == Status.INVALID and "struct_B" in gpu.lib.error
    assert create(size_B + 8, b"\1" + bytes(7)) == Status.UNSUPPORTED
    assert isinstance(create(size_B + 8, bytes(8)), ctypes.c_void_p)


@pytest.mark.parametrize("device", ["ilk", "ivb"])
def test_older_gpus_say_what_they_lack(gpu, device):
    assert gpu.try_sampler(["gpu_time"]) == Status.UNSUPPORTED and "Haswell" in gpu.lib.error
    assert gpu.try_query(mdapi=True) == Status.UNSUPPORTED
    assert (gpu.info.counter_count > 0) == (device == "ivb")
