# SPDX-License-Identifier: MIT
"""The switches for unsettled behaviour that no other test covers: each goes both ways."""

from errno import EAGAIN

import pytest
from sim.raw_i915 import CTX, EXPONENT, SAMPLE, delta

pytestmark = pytest.mark.parametrize("on", [0, 1])


def test_foreign_stops_timer(boot, on):
    gpu = boot(options=f"foreign_stops_timer={on}")
    stream = gpu.open_stream(gpu.add_config(), {CTX: gpu.context(), EXPONENT: 31})
    gpu.run([])
    gpu.set("advance=400s")
    assert gpu.read(stream) == -EAGAIN if on else gpu.kinds(stream) == [SAMPLE]


def test_idle_stops_clock(boot, on):
    gpu = boot(options=f"idle_stops_clock={on}")
    ctx = gpu.context()
    gpu.open_stream(gpu.intel_set("RenderBasic"), {CTX: ctx})
    gpu.run(gpu.rpc(0), ctx=ctx)
    gpu.set("advance=10ms")
    gpu.run(gpu.rpc(256), ctx=ctx)
    assert (delta(gpu.report(0), gpu.report(1), 58) < 100_000) == on


def test_demoted_drops_writes(boot, on):
    gpu = boot(options=f"demoted_drops_writes={on}")
    gpu.open_stream(gpu.add_config())
    gpu.run([*gpu.rpc(0), *gpu.store(0xA01C, 256)])
    assert (gpu.report(0)[0], gpu.qword(256) >> 7) == ((0, 0) if on else (7, 1200 // 50))


def test_resubmit_report(boot, on):
    gpu = boot("chv", f"resubmit_report={on},next_draw=1h")
    stream = gpu.open_stream(gpu.add_config())
    gpu.submit(gpu.draw(3))
    gpu.set("advance=1s")
    gpu.submit([])
    gpu.set("advance=1s")
    assert [report[2] == 0xFFFFFFFF for _, report in gpu.read(stream)] == [False] + [True] * on


def test_oa_pointers_hidden(boot, on):
    gpu = boot("bdw", f"oa_pointers_hidden={on}")
    gpu.open_stream(gpu.add_config())
    gpu.run(gpu.store(0x2B0C, 0))
    head, tail = gpu.report(0)[:2]
    assert tail - head == (0 if on else 256)


def test_gen4_srm_dropped(boot, on):
    gpu = boot("g45", f"gen4_srm_dropped={on}")
    gpu.run(gpu.store(0x2358, 0))
    assert (gpu.qword(0) == 0) == on


def test_blank_clock_runs(boot, on):
    gpu = boot("tgl", f"blank_clock_runs={on}")
    gpu.open_stream(gpu.add_config(), {CTX: gpu.context()})
    gpu.run(gpu.measured(gpu.draw(30)))
    assert (delta(gpu.report(0), gpu.report(1), 3) > 0) == on and not any(gpu.report(1)[4:])


def test_foreign_rpc_hangs(boot, on):
    gpu = boot(options=f"foreign_rpc_hangs={on}")
    gpu.open_stream(gpu.add_config(), {CTX: gpu.context()})
    gpu.run(gpu.rpc(0))
    assert (gpu.state()["resets"], gpu.report(0)[0]) == ((1, 0) if on else (0, 7))
