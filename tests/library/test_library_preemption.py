# SPDX-License-Identifier: MIT
"""Brackets from Gen9 on: preemption, and Gen12's per-context reports."""

import pytest
from library.binding import Status

MIXED = ["VsThreads", "GpuCoreClocks", "gpu_time", "vertices", "B0"]
EITHER_WAY = ["unknowns=0", "unknowns=1,oag_reads_refused=0"]


def check_kept(gpu, query, *names):
    """The bracket is flagged as preempted, and has true values for just those counters."""
    status, values = query.read()
    kept = {name: value for name, value in values.items() if value}
    truth = gpu.truth(claimed=kept)
    assert (status, kept) == (Status.PREEMPTED, {name: truth.value(name) for name in names})


@pytest.mark.parametrize("device", ["skl", "icl"])
@pytest.mark.parametrize("options", EITHER_WAY)
def test_a_rivals_share_is_cut_out_for_the_enabled_context(gpu, device, options):
    enabled, other = gpu.raw.context(), gpu.raw.context()
    query = gpu.query(MIXED, context=enabled)
    gpu.raw.set("rates=dense,rival=1ms,draw_time=5ms")
    gpu.raw.run(query.around(gpu.raw.draw(30)), ctx=enabled)
    assert query.check()["gpu_time"] == pytest.approx(5e6, rel=0.01)
    assert gpu.raw.state()["preemptions"] >= 4 and not gpu.raw.state()["stream_held"]

    gpu.raw.run(query.around(gpu.raw.draw(30)), ctx=other)
    check_kept(gpu, query, "gpu_time", "vertices")


@pytest.mark.parametrize("device", ["tgl"])
@pytest.mark.parametrize("options", EITHER_WAY)
def test_on_gen12_a_rival_costs_only_what_the_context_does_not_save(gpu, device, options):
    query = gpu.query(MIXED)
    gpu.raw.set("rates=dense,rival=1ms,draw_time=5ms")
    gpu.raw.run(query.around(gpu.raw.draw(30)))

    clock = ["GPU Core Clocks"] * (options == "unknowns=0")
    check_kept(gpu, query, "VS Threads Dispatched", "gpu_time", "vertices", *clock)


@pytest.mark.parametrize("device", ["skl", "icl", "tgl"])
def test_a_bracket_across_batches_leaves_out_what_ran_between_them(gpu, device):
    query = gpu.query(MIXED[:-1] if device == "tgl" else MIXED)
    gpu.raw.set("rates=dense,foreign=1ms,draw_time=1ms")
    gpu.raw.run([*query.write("begin"), *gpu.raw.draw(30)])
    gpu.raw.run([*gpu.raw.draw(60), *query.write("end")])

    values = query.check()
    assert values["vertices"] == 90 and values["gpu_time"] == pytest.approx(2e6, rel=0.05)


@pytest.mark.parametrize("device", ["adl"])
def test_under_the_guc_enabling_waits_for_the_context_and_opens_once(gpu, device):
    context = gpu.raw.context()
    gpu.raw.set("next_draw=1500ms")
    gpu.raw.submit(gpu.raw.draw(30), ctx=context)
    query = gpu.query(MIXED, context=context)

    gpu.raw.run(query.around(gpu.raw.draw(30)), ctx=context)
    query.check()
    assert gpu.raw.state()["ioctls"]["PERF_OPEN"] == 1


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
