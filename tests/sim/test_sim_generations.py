# SPDX-License-Identifier: MIT
"""What Gen9, Gen11 and Gen12 do differently, and the GPUs after them."""

import ctypes
from errno import EACCES, EAGAIN, EBUSY, EINVAL, EIO, ENODEV, EOPNOTSUPP, ETIME

import pytest
from sim.raw_i915 import (
    CLASS, CTX, DISABLED, EXPONENT, FORMAT, HOLD, INSTANCE, RENDER, SAMPLE_OA, SSEU, address,
    buffer, delta,
)

CLOCK, VS_THREADS, FIRST_B = 3, 4 + 1, 48
OAG_CLOCK, OAG_B0, GPR, PS_INVOCATIONS = 0xDA90, 0xDA94, 0x2600, 0x2348
VALID = 1 << 16


def filtered(gpu, changes=None, flags=2):
    ctx = gpu.engine_context(RENDER, RENDER)
    gpu.set("add_set=RenderBasic")
    return ctx, gpu.open_stream(2, {CTX: ctx, EXPONENT: 31, **(changes or {})}, flags)


def whole_gpu(subslices, eus):
    return buffer("HHIQQHHI", 0, 0, 0, 1, 2**subslices - 1, eus, eus, 0)


@pytest.mark.parametrize(
    "name, rate_hz", [("skl", 12_000_000), ("glk", 19_200_000), ("tgl", 19_200_000)]
)
def test_timestamp_rates_and_exact_periods(boot, name, rate_hz):
    gpu = boot(name)
    assert gpu.param(51) == gpu.param(57) == rate_hz and gpu.param(54) == 7
    stream = gpu.open_stream(gpu.add_config(), {EXPONENT: 23})
    before = gpu.timestamp()
    gpu.set("advance=1000s")
    assert gpu.timestamp() - before == pytest.approx(1000 * rate_hz, rel=0.05)
    reports = [report for _, report in gpu.read(stream)]
    assert {delta(a, b, 1) for a, b in zip(reports, reports[1:])} == {2**24}


@pytest.mark.parametrize("name, first_dword", [("bdw", 0x00080000), ("skl", 0x7A08003D),
                                               ("tgl", 0x7808003D)])
def test_a_streams_report_carries_the_clock_ratio_from_gen9(boot, name, first_dword):
    gpu = boot(name, "mhz=1017")
    stream = gpu.open_stream(gpu.add_config(), {EXPONENT: 23})
    gpu.set("advance=10s")
    assert gpu.read(stream)[-1][1][0] == first_dword


@pytest.mark.parametrize("name, options", [("skl", ""), ("hsw", "revision=7")])
def test_the_newest_report_never_ages(boot, name, options):
    gpu = boot(name, options)
    stream = gpu.open_stream(gpu.add_config(), {EXPONENT: 31})
    gpu.set("advance=600s")
    assert gpu.read(stream) == -EAGAIN
    gpu.set("advance=200s")
    assert len(gpu.read(stream)) == 1


@pytest.mark.parametrize("name, mask, ours", [("skl", 0x1FFFFF, 0x1FFFFF), ("icl", 0xFFE0, 0xFFC0),
                                              ("tgl", 0xFFE0, 0xFFC0), ("adl", 0x7FFF80, None)])
def test_context_ids(boot, name, mask, ours):
    gpu = boot(name)
    ctx, stream = filtered(gpu)
    for slot in (0, 1):
        gpu.run(gpu.rpc(256 * slot), ctx=ctx, ring=slot)
    gpu.set("advance=1s")
    first, second = gpu.report(0)[2], gpu.report(1)[2]
    assert first == first & mask == (ours or first) != second
    assert [report[2] for _, report in gpu.read(stream) if report[0] & VALID] == [first, 2**32 - 1]


@pytest.mark.parametrize(
    "changes, error",
    [({CLASS: 0}, EINVAL), ({INSTANCE: 0}, EINVAL), ({CLASS: 1, INSTANCE: 0}, EINVAL),
     ({11: 0}, EINVAL), ({SAMPLE_OA: None}, EINVAL)],
)
def test_bad_properties(boot, changes, error):
    gpu = boot("tgl")
    config = gpu.add_config()
    assert gpu.open_stream(config, changes) == -error
    assert gpu.open_stream(config, {CLASS: 0, INSTANCE: 0}) >= 0


def test_only_gen12_without_samples_is_unprivileged(boot):
    assert filtered(boot("icl", "paranoid=1"), {SAMPLE_OA: None})[1] == -EACCES
    gpu, sseu = boot("tgl", "paranoid=1"), whole_gpu(6, 16)
    for changes in ({}, {SAMPLE_OA: None, HOLD: 1}, {SAMPLE_OA: None, SSEU: address(sseu)}):
        assert filtered(gpu, changes)[1] == -EACCES
    _, stream = filtered(gpu, {SAMPLE_OA: None})
    assert gpu.read(stream) == -EIO and filtered(gpu, {SAMPLE_OA: None})[1] == -EBUSY


@pytest.mark.parametrize(
    "lists, accepted_on",
    [({"mux": (0x91DC, 0)}, "icl"), ({"mux": (0xD08, 0)}, "skl icl"),
     ({"mux": (0x9844, 0)}, "skl icl"), ({"boolean": (0x2710, 0)}, "skl icl"),
     ({"boolean": (0xDC44, 0)}, "tgl")],
)
def test_register_lists(boot, lists, accepted_on):
    for name in ("skl", "icl", "tgl"):
        assert boot(name).add_config(**lists) == (2 if name in accepted_on else -EINVAL)


def test_gen11_loses_half_its_subslices_without_global_sseu(boot):
    gpu = boot("icl")
    config, six, eight = gpu.add_config(), whole_gpu(6, 8), whole_gpu(8, 8)
    assert gpu.open_stream(config, {SSEU: address(six)}) == -EINVAL
    for changes in ({}, {SSEU: address(eight)}):
        stream = gpu.open_stream(config, changes)
        gpu.run(gpu.draw(3))
        gpu.close_stream(stream)
    assert [draw["subslices"] for draw in gpu.log("draw")] == [4, 8]


def test_a_fused_part_takes_only_the_subslices_that_it_has(boot):
    gpu = boot("icl-48")
    config, from_0, true = gpu.add_config(), whole_gpu(6, 8), buffer("HHIQQHHI", *[0] * 8)
    assert gpu.i915(0x34, "IIQQ", 0, 32, 7, address(true))[0] == 0
    assert true.raw[16] == gpu.param(47) == gpu.query(1)[17] == 0xFC
    assert gpu.open_stream(config, {SSEU: address(from_0)}) == -EINVAL
    assert gpu.open_stream(config, {SSEU: address(true)}) >= 0
    assert gpu.state()["active_subslices"] == 6


def test_a_context_with_an_engine_map_tells_its_sseu_by_index(boot):
    gpu = boot("icl")
    ctx = gpu.engine_context(RENDER)
    for flags, result in ((0, -EINVAL), (1, 0)):
        sseu = buffer("HHIQQHHI", 0, 0, flags, 0, 0, 0, 0, 0)
        assert gpu.i915(0x34, "IIQQ", ctx, 32, 7, address(sseu))[0] == result
    assert sseu.raw[8:] == whole_gpu(8, 8).raw[8:]


@pytest.mark.parametrize("changes, flags", [({}, 2), ({SAMPLE_OA: None}, DISABLED)])
def test_oar_counts_its_own_slot_alone(boot, changes, flags):
    gpu = boot("tgl", "draw_time=2.5ms")
    ctx, _ = filtered(gpu, changes, flags)
    gpu.set("rival=1ms")
    gpu.run(gpu.measured(gpu.draw(80)), ctx=ctx, ring=0)
    assert delta(gpu.report(0), gpu.report(1), VS_THREADS) == 10 and gpu.log("preempt")
    assert gpu.violations() == []


@pytest.mark.parametrize("where", ["other slot", "unfiltered"])
def test_elsewhere_a_report_has_only_its_id_and_timestamp(boot, where):
    gpu = boot("tgl", "rates=dense")
    ctx, stream = filtered(gpu)
    if where == "unfiltered":
        gpu.close_stream(stream)
        gpu.open_stream(2, {EXPONENT: 31})
    gpu.run(gpu.measured(gpu.draw(80)), ctx=ctx, ring=int(where == "other slot"))
    assert gpu.report(1)[0] == 7 and gpu.report(1)[1] and not any(gpu.report(1)[3:])
    assert gpu.log("rpc")[1]["zeroed"]


@pytest.mark.parametrize("on, clocks", [(0, 1_300_000), (1, 6_500_000)])
def test_oar_clock_global(boot, on, clocks):
    gpu = boot("tgl", f"oar_clock_global={on},draw_time=1ms,preempt=1,preempt_for=4ms")
    ctx, _ = filtered(gpu)
    gpu.run(gpu.measured(gpu.draw(3)), ctx=ctx, ring=0)
    assert delta(gpu.report(0), gpu.report(1), CLOCK) == pytest.approx(clocks, rel=0.01)


@pytest.mark.parametrize(
    "options, changes, counts",
    [("", {}, True), ("oag_reads_refused=1", {}, False), ("", {SAMPLE_OA: None}, False),
     ("", {EXPONENT: None}, False)],
)
def test_b_and_c_come_from_oag_while_it_runs(boot, options, changes, counts):
    gpu = boot("tgl", f"rates=dense,{options}")
    ctx, _ = filtered(gpu, changes)
    gpu.run([*gpu.store(OAG_B0, 512), *gpu.measured(gpu.draw(80)), *gpu.store(OAG_B0, 768)],
            ctx=ctx, ring=0)
    (draw,) = gpu.log("draw")
    assert delta(gpu.report(2), gpu.report(3), 0) == draw["b"][0] * counts
    assert delta(gpu.report(0), gpu.report(1), FIRST_B) != draw["b"][0] > 0


@pytest.mark.parametrize("on", [0, 1])
def test_oag_clock_hidden(boot, on):
    gpu = boot("tgl", f"draw_time=1ms,mhz=500,oag_clock_hidden={on}")
    ctx, _ = filtered(gpu, {})
    gpu.run([*gpu.store(OAG_CLOCK, 512), *gpu.measured(gpu.draw(3)), *gpu.store(OAG_CLOCK, 768)],
            ctx=ctx, ring=0)
    assert delta(gpu.report(2), gpu.report(3), 0) == pytest.approx(0 if on else 500_000, rel=0.02)


@pytest.mark.parametrize("on", [0, 1])
def test_a32_doubles(boot, on):
    gpu = boot("tgl", f"rates=worst,next_draw=1ms,a32_doubles={on}")
    gpu.run(gpu.draw(3))
    (draw,) = gpu.log("draw")
    assert draw["a"][32] / draw["clock"] == pytest.approx(12 if on else 6, rel=0.01)


def test_the_whitelist(boot):
    gpu = boot("icl")
    gpu.open_stream(gpu.add_config())
    gpu.run([0x11000001, 0x9888, 1, 0x11000001, PS_INVOCATIONS, 5,
             *gpu.store(PS_INVOCATIONS, 0), *gpu.store(0x2B0C, 8), *gpu.store(0x91B8, 16)])
    assert gpu.violations() == ["privileged"]
    assert gpu.report(0)[0] != 5 and gpu.qword(8) == gpu.qword(16) == 0


def test_registers_relative_to_the_engine(boot):
    gpu = boot("icl")
    gpu.run([0x11080001, GPR - 0x2000, 5, *gpu.store(GPR, 0)])
    assert gpu.qword(0) == 5


def test_a_semaphore_waits_for_memory(boot):
    gpu = boot("tgl")
    gpu.submit([0x0E00C002, 1, *gpu.pointer(0), *gpu.store_number(8, 1)])
    gpu.set("advance=1s")
    assert gpu.qword(8) == 0
    gpu.data[0] = 1
    assert gpu.wait() == 0 and gpu.qword(8) == 1


@pytest.mark.parametrize("name, violations", [("skl", ["bad-command"] * 2), ("icl", [])])
def test_gen9_needs_a_stall_right_before_a_write_in_gpgpu_mode(boot, name, violations):
    gpu = boot(name)
    gpu.run([0x69040302, *gpu.stall(), *gpu.post_sync(1, 0), *gpu.post_sync(1, 8),
             *gpu.stall(), *gpu.store(GPR, 16), *gpu.post_sync(1, 24)])
    assert gpu.violations() == violations


@pytest.mark.parametrize("name, refused", [("tgl", False), ("rkl", True), ("adl", True)])
def test_relocations_pread_and_pwrite_end_with_tiger_lake(boot, name, refused):
    gpu, memory = boot(name), ctypes.c_uint32()
    assert gpu.submit(gpu.post_sync(1, 0), relocations=[(2, 0)]) == -EINVAL * refused
    for number in (0x1C, 0x1D):
        result = gpu.i915(number, "IIQQQ", gpu.data_handle, 0, 0, 4, address(memory))[0]
        assert result == -EOPNOTSUPP * refused


def test_meteor_lake_refuses_gen12s_stream(boot):
    gpu, sseu = boot("mtl"), whole_gpu(8, 16)
    config = gpu.add_config()
    assert gpu.open_stream(config) == -EINVAL
    assert gpu.open_stream(config, {FORMAT: None, SSEU: address(sseu)}) == -ENODEV


@pytest.mark.parametrize("name, times_out", [("tgl", False), ("adl", True)])
def test_under_the_guc_an_open_behind_long_work_times_out(boot, name, times_out):
    gpu = boot(name, f"heartbeat=0,speed={1 if times_out else 10000},next_draw=1h")
    ctx, config = gpu.context(), gpu.add_config()
    gpu.submit(gpu.draw(3), ctx=ctx)
    assert min(gpu.open_stream(config, {CTX: ctx}), 0) == -ETIME * times_out
    assert gpu.violations() == ["open-timeout"] * times_out


@pytest.mark.parametrize("name, shift, rate_hz", [("ilk", 32, 1e6), ("g45", 32, 1e9 / 1024),
                                                  ("g45", 20, 4e9), ("i965", 0, 200e6)])
def test_gen4_and_gen5_timestamps_tick_as_the_kernel_describes(boot, name, shift, rate_hz):
    gpu = boot(name)
    before = gpu.timestamp()
    gpu.set("advance=1000s")
    assert (gpu.timestamp() - before) >> shift == pytest.approx(1000 * rate_hz, rel=0.005)
