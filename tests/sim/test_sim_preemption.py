# SPDX-License-Identifier: MIT
"""Engine slots, time slices, the hold and the heartbeat, from Gen9 on."""

import ctypes
import itertools
from errno import EINVAL, EIO, ENOENT, ETIME

import pytest
from sim.raw_i915 import COPY, CTX, DISABLE, HOLD, RENDER, SECOND_NS, address, delta

TIMESTAMP, CTX_TIMESTAMP, IA_VERTICES = 0x2358, 0x23A8, 0x2310
VS_THREADS = 4 + 1
ID_IS_VALID, CONTEXT_SWITCH = 1 << 16, 1 << 22
MS = 10**6
WAIT, SIGNAL = 1, 2


def causes(gpu, event="preempt"):
    return [each["cause"] for each in gpu.log(event)]


def timed(gpu, commands):
    """Return the ticks of the timestamp and of the context's timestamp over the commands."""
    def stamps(offset):
        return [*gpu.stall(), *gpu.store(TIMESTAMP, offset), *gpu.store(CTX_TIMESTAMP, offset + 8)]

    gpu.run([*stamps(0), *commands, *stamps(256)])
    return delta(gpu.report(0), gpu.report(1), 0), delta(gpu.report(0), gpu.report(1), 2)


def held_stream(gpu):
    ctx = gpu.engine_context(RENDER, RENDER)
    return ctx, gpu.open_stream(gpu.add_config(), {CTX: ctx, HOLD: 1})


@pytest.mark.parametrize("name, preemptions", [("bdw", 0), ("skl", 4), ("icl", 4)])
def test_a_rival_adds_to_the_global_counters_but_not_to_the_statistics(boot, name, preemptions):
    gpu = boot(name, "next_draw=4.5ms")
    gpu.open_stream(gpu.add_config())
    gpu.set("rival=2ms")
    gpu.run([*gpu.store(IA_VERTICES, 512), *gpu.measured(gpu.draw(80)),
             *gpu.store(IA_VERTICES, 520)])
    begin, end = gpu.log("rpc")
    assert causes(gpu) == ["rival"] * preemptions
    assert delta(gpu.report(0), gpu.report(1), VS_THREADS) == 10 + 15000 * preemptions
    assert end["ns"] - begin["ns"] == pytest.approx((4.5 + 2 * preemptions) * MS, abs=MS / 10)
    assert gpu.qword(520) - gpu.qword(512) == 80
    if preemptions:
        assert end["own"]["a"][1] - begin["own"]["a"][1] == 10
        assert end["preemptions"] - begin["preemptions"] == preemptions


def test_the_context_timestamp_stands_still_while_switched_out(boot):
    gpu = boot("skl", "draw_time=10ms")
    assert timed(gpu, gpu.draw(3)) == pytest.approx((120_000, 120_000), abs=20)
    gpu.set("preempt=1,preempt_for=5ms")
    assert timed(gpu, gpu.draw(3)) == pytest.approx((180_000, 120_000), abs=150)


@pytest.mark.parametrize("fast, ticks", [(0, 125_000), (1, 137_500)])
def test_ctx_timestamp_fast(boot, fast, ticks):
    gpu = boot("icl", f"draw_time=10ms,ctx_timestamp_fast={fast}")
    assert timed(gpu, gpu.draw(3)) == pytest.approx((120_000, ticks), abs=20)


def test_ctx_timestamp_hz(boot):
    gpu = boot("icl", "draw_time=10ms,ctx_timestamp_hz=12470000")
    assert timed(gpu, gpu.draw(3)) == pytest.approx((120_000, 124_700), abs=20)


@pytest.mark.parametrize("moment, ids", [("at-once", "ours other ours"),
                                         ("late", "ours other ours"),
                                         ("via-idle", "ours none other ours")])
def test_each_switch_writes_a_report_that_names_the_incoming_context(boot, moment, ids):
    gpu = boot("skl", f"switch_report={moment},revision=5,draw_time=1ms")
    ctx = gpu.engine_context(RENDER)
    stream = gpu.open_stream(gpu.add_config(), {CTX: ctx})
    gpu.set("preempt=1,preempt_for=2ms")
    gpu.run(gpu.measured(gpu.draw(80)), ctx=ctx, ring=0)
    gpu.set("advance=1s")
    begin, end = gpu.report(0), gpu.report(1)
    reports = [report for _, report in gpu.read(stream) if report[1] <= end[1]]

    def named(report):
        if not report[0] & ID_IS_VALID:
            return "none"
        return "ours" if report[2] == begin[2] else "other"

    assert [named(report) for report in reports] == ids.split()
    assert all(report[0] & CONTEXT_SWITCH for report in reports)
    assert sum(delta(*pair, VS_THREADS) for pair in [(begin, reports[1]), (reports[-1], end)]) == 10


@pytest.mark.parametrize("lost_us", [0, 50])
def test_more_work_for_the_running_context_is_a_lite_restore_and_then_a_reload(boot, lost_us):
    gpu = boot("skl", f"resubmit_report=1,lite_restore={lost_us}us,heartbeat=0,next_draw=100s")
    stamps = [[*gpu.stall(), *gpu.store(TIMESTAMP, at), *gpu.store(CTX_TIMESTAMP, at + 8)]
              for at in (0, 256)]
    gpu.submit([*stamps[0], *gpu.draw(3), *stamps[1]])
    for _ in range(2):
        gpu.set("advance=1s")
        gpu.submit([])
    gpu.set("advance=100s")

    assert [each["full"] for each in gpu.log("resubmit")] == [False, True] and causes(gpu) == []
    wall, own = (delta(gpu.report(0), gpu.report(1), index) for index in (0, 2))
    assert wall - own == pytest.approx(2 * 12 * lost_us, abs=2)


@pytest.mark.parametrize("on, ticks", [(0, 125_000), (1, 192_000)])
def test_ctx_timestamp_crystal(boot, on, ticks):
    gpu = boot("ehl", f"draw_time=10ms,ctx_timestamp_crystal={on}")
    assert timed(gpu, gpu.draw(3)) == pytest.approx((192_000, ticks), abs=40)


@pytest.mark.parametrize("on", [0, 1])
def test_ctx_timestamp_jitter(boot, on):
    gpu = boot("tgl", f"ctx_timestamp_jitter={on}")
    errors = [abs(wall - own) for wall, own in (timed(gpu, gpu.draw(n)) for n in range(9, 900, 40))]
    assert 2 < max(errors) <= 10 if on else max(errors) <= 2


@pytest.mark.parametrize("quick, gap_us", [(0, 8), (1, 2)])
def test_quick_switch(boot, quick, gap_us):
    gpu = boot("skl", f"quick_switch={quick},preempt=1,preempt_for=0")
    wall, own = timed(gpu, gpu.draw(3))
    assert wall - own == pytest.approx(12 * gap_us, abs=2)


@pytest.mark.parametrize("nth", [1, 2, 3])
def test_a_rival_can_come_between_any_two_stores(boot, nth):
    gpu = boot("tgl", f"preempt_store={nth},preempt_for=1h")
    gpu.submit([word for n in range(3) for word in gpu.store_number(8 * n, 1)])
    gpu.set("advance=1s")
    assert [gpu.qword(8 * n) for n in range(3)] == [n + 1 < nth for n in range(3)]
    gpu.set("advance=1h")
    assert gpu.wait(0) == 0 and gpu.qword(16) == 1


@pytest.mark.parametrize("order", ["none", "buffer", "syncobj"])
def test_slots_finish_out_of_order_unless_something_orders_them(boot, order):
    gpu = boot("skl", "heartbeat=0,next_draw=1h")
    ctx, fence = gpu.engine_context(RENDER, RENDER), gpu.syncobj()
    gpu.submit(gpu.draw(3), ctx=ctx, ring=0, fences=[(fence, SIGNAL)])
    gpu.submit(gpu.store_number(0, 1), ctx=ctx, ring=1, ordered=order == "buffer",
               fences=[(fence, WAIT)] * (order == "syncobj"))
    gpu.set("advance=1s")
    assert gpu.qword(0) == (order == "none") and gpu.wait(0) == -ETIME
    assert causes(gpu) == ["timeslice"] * (order == "none")

    handle = ctypes.c_uint32(fence)
    available, signalled = (gpu.drm(0xCA, "QQqIIII", address(handle), 0, 0, 1, flags, 0, 0)[0]
                            for flags in (4, 0))
    assert (available, signalled) == (0, -ETIME)
    gpu.set("advance=1h")
    assert gpu.wait(0) == 0


def test_two_long_batches_take_turns(boot):
    gpu = boot("tgl", "heartbeat=0,timeslice=1000s,draw_time=2500s")
    ctx = gpu.engine_context(RENDER, RENDER)
    for slot in (0, 1):
        gpu.submit(gpu.draw(3), ctx=ctx, ring=slot, ordered=False)
    gpu.set("advance=2h")
    assert [each["slot"] for each in gpu.log("preempt", "batch_end")] == [0, 1, 0, 1, 0, 1]


def test_a_higher_priority_preempts_at_once(boot):
    gpu = boot("icl", "admin=1,heartbeat=0,timeslice=0,next_draw=1h")
    urgent = gpu.context()
    assert gpu.i915(0x35, "IIQQ", urgent, 0, 6, 100)[0] == 0
    gpu.submit(gpu.draw(3))
    gpu.set("advance=1s")
    gpu.submit(gpu.store_number(0, 1), ctx=urgent, ordered=False)
    gpu.set("advance=1s")
    assert gpu.qword(0) == 1 and causes(gpu) == ["priority"]


def test_each_slot_has_its_own_statistics(boot):
    gpu = boot("bdw")
    ctx = gpu.engine_context(RENDER, RENDER)
    gpu.run(gpu.store(IA_VERTICES, 0), ctx=ctx, ring=0)
    gpu.run(gpu.draw(30), ctx=ctx, ring=1)
    gpu.run(gpu.store(IA_VERTICES, 8), ctx=ctx, ring=0)
    assert gpu.qword(8) == gpu.qword(0)


def test_the_hold_covers_the_first_slot_while_the_stream_is_enabled(boot):
    gpu = boot("skl", "draw_time=2.5ms")
    ctx, stream = held_stream(gpu)
    gpu.set("rival=1ms")
    gpu.run(gpu.draw(3), ctx=ctx, ring=0)
    gpu.run(gpu.draw(3), ctx=ctx, ring=1)
    gpu.ioctl(stream, DISABLE)
    gpu.run(gpu.draw(3), ctx=ctx, ring=0)
    assert [each["held"] for each in gpu.log("batch_begin")] == [True, False, False]
    assert [each["batch"] for each in gpu.log("preempt")] == [2, 2, 3, 3]

    kinds = (each["event"] for each in gpu.log("batch_end", "foreign"))
    assert list(itertools.islice(kinds, 2)) == ["batch_end", "foreign"]


def test_the_heartbeat_preempts_a_long_batch(boot):
    gpu = boot("skl", "next_draw=2.4s")
    gpu.submit(gpu.draw(3))
    gpu.set("advance=1min")
    assert causes(gpu) == []
    gpu.set("next_draw=5.1s")
    gpu.submit(gpu.draw(3))
    gpu.set("advance=1min")
    assert causes(gpu) == ["heartbeat"] and gpu.state()["resets"] == 0


@pytest.mark.parametrize(
    "name, options, cause, earliest_s, latest_s",
    [("skl", "rival=1ms", "preempt timeout", 0.64, 0.642),
     ("icl", "rival=1ms", "preempt timeout", 0.64, 0.642),
     ("skl", "", "preempt timeout", 0.64, 3.15),
     ("tgl", "rival=1ms", "preempt timeout", 7.5, 7.502),
     ("tgl", "", "preempt timeout", 7.5, 10),
     ("adl", "rival=1ms", "preempt timeout", 7.5, 7.502)],
)
def test_a_batch_that_is_held_too_long_is_reset(boot, name, options, cause, earliest_s, latest_s):
    gpu = boot(name, "next_draw=1h")
    ctx, _ = held_stream(gpu)
    gpu.i915(0x35, "IIQQ", ctx, 0, 8, 0)
    gpu.set(options)
    gpu.submit([*gpu.draw(3), *gpu.stall(), *gpu.store_number(0, 1)], ctx=ctx, ring=0)
    gpu.set("advance=1min")
    (begin,), (reset,) = gpu.log("batch_begin"), gpu.log("reset")
    assert reset["cause"] == cause
    assert earliest_s <= (reset["ns"] - begin["ns"]) / SECOND_NS <= latest_s
    assert (gpu.wait(0), gpu.qword(0), gpu.submit([], ctx=ctx)) == (0, 0, -EIO)


def test_engine_maps(boot):
    gpu = boot("tgl")
    assert gpu.engine_context(RENDER, 2) == boot("bdw").engine_context(COPY) == -ENOENT
    ctx = gpu.engine_context(RENDER, 0xFFFFFFFF, COPY)
    assert [gpu.submit([], ctx=ctx, ring=slot) for slot in range(4)] == [0, -EINVAL, 0, -EINVAL]

    flush = [0x13004003, *gpu.pointer(0), 9, 0]
    gpu.run(flush, ctx=ctx, ring=2)
    assert gpu.qword(0) == 9 and gpu.violations() == []
    gpu.run(gpu.rpc(0), ctx=ctx, ring=2)
    assert gpu.violations() == ["bad-command"]


def test_the_heartbeat_runs_between_held_batches(boot):
    gpu = boot("tgl", "draw_time=2s")
    ctx, _ = held_stream(gpu)
    gpu.set("rival=1ms")
    for _ in range(10):
        gpu.submit(gpu.draw(3), ctx=ctx, ring=0)
    gpu.set("advance=1min")
    assert [end["completed"] for end in gpu.log("batch_end")] == [True] * 10


def test_a_batch_that_hangs_before_its_rival_comes_still_ends(boot):
    gpu = boot("skl", "preempt=1,reset=1,next_draw=1s")
    gpu.submit(gpu.draw(3))
    gpu.set("advance=2s")
    assert gpu.wait(0) == 0 and causes(gpu, "reset") == ["reset"]
