# SPDX-License-Identifier: MIT
"""Brackets from Gen9 on: the hold, preemption, and Gen12's per-context reports."""

import pytest
from library.binding import Status

MIXED = ["VsThreads", "GpuCoreClocks", "gpu_time", "vertices", "B0"]


def kept(values):
    return [name for name, value in values.items() if value]


@pytest.mark.parametrize("device", ["skl", "icl", "tgl"])
@pytest.mark.parametrize("options", ["unknowns=0", "unknowns=1,oag_reads_refused=0"])
def test_only_the_enabled_context_is_held(gpu, device, options):
    held, other = gpu.raw.context(), gpu.raw.context()
    query = gpu.query(MIXED, context=held)
    gpu.raw.set("rates=dense,rival=1ms,draw_time=5ms")
    gpu.raw.run(query.around(gpu.raw.draw(30)), ctx=held)
    query.check()

    gpu.raw.run(query.around(gpu.raw.draw(30)), ctx=other)
    status, values = query.read()
    assert (status, kept(values)) == (Status.PREEMPTED, ["vertices"])


@pytest.mark.parametrize("device", ["skl", "icl", "tgl"])
def test_a_bracket_across_batches_keeps_only_what_the_context_saves(gpu, device):
    query = gpu.query(MIXED)
    gpu.raw.set("rates=dense,foreign=1ms")
    gpu.raw.run([*query.write("begin"), *gpu.raw.draw(30)])
    gpu.raw.run([*gpu.raw.draw(60), *query.write("end")])

    status, values = query.read()
    expected = {"vertices": 90}
    if device == "tgl":
        expected["VS Threads Dispatched"] = gpu.truth().value("VS Threads Dispatched")
    assert status == Status.PREEMPTED
    assert {name: values[name] for name in kept(values)} == expected


@pytest.mark.parametrize("device", ["tgl", "adl"])
def test_the_zeros_of_another_context_are_no_values(gpu, device):
    query = gpu.query(MIXED, context=gpu.raw.context())
    gpu.raw.run(query.around(gpu.raw.draw(30)), ctx=gpu.raw.context())

    assert gpu.log.events("rpc")[-1]["zeroed"]
    assert query.check_fails(Status.REPORTS_LOST)["vertices"] == 30


@pytest.mark.parametrize("device", ["tgl"])
@pytest.mark.parametrize("options, expected", [("paranoid=1,add_set=all", Status.DENIED),
                                               ("oag_reads_refused=1", Status.UNREADABLE)])
def test_without_the_global_unit_only_b_and_c_are_lost(gpu, device, options, expected):
    query = gpu.query(MIXED)
    gpu.raw.set("rates=dense")
    gpu.raw.run(query.around(gpu.raw.draw(30)))

    status, values = query.read()
    assert (status, values.pop("B0")) == (expected, 0)
    assert values == {name: gpu.truth().value(name) for name in values} and all(values.values())


@pytest.mark.parametrize("device", ["skl", "tgl"])
def test_a_sampler_cannot_share_a_filtered_stream(gpu, device):
    query = gpu.query(MIXED)
    assert gpu.try_sampler(["A0"]) == Status.BUSY

    query.disable()
    assert not isinstance(gpu.try_sampler(["A0"]), Status)
    assert gpu.raw.state()["stream_ctx"] == 0
