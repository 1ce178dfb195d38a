# SPDX-License-Identifier: MIT
"""What commands do, and when."""

import ctypes
import struct
import time
from errno import EINVAL, EIO, ENOMEM, ETIME

import pytest
from sim.raw_i915 import CONFIG, CTX, DATA, DATA_BYTES, DISABLE, SECOND_NS, address, delta

IA_VERTICES, IA_PRIMITIVES, CS_INVOCATIONS, GPR = 0x2310, 0x2318, 0x2290, 0x2600
HSW_C2 = 58


def load(register, value):
    return [0x11000001, register, value]


def counted(gpu, register, commands):
    gpu.run([*gpu.store(register, 0), *commands, *gpu.stall(), *gpu.store(register, 8)])
    return gpu.qword(8) - gpu.qword(0)


@pytest.mark.parametrize("name", ["i965", "g45", "ilk", "snb", "byt", "hsw", "chv"])
def test_vertices_and_primitives(boot, name):
    gpu = boot(name)
    assert counted(gpu, IA_VERTICES, gpu.draw(10, instances=3)) == 30
    for topology, primitives in {1: 10, 2: 5, 3: 9, 4: 3, 5: 8, 7: 2, 0x10: 10}.items():
        assert counted(gpu, IA_PRIMITIVES, gpu.draw(10, topology, 3)) == 3 * primitives
    assert gpu.violations() == []


@pytest.mark.parametrize("name", ["hsw", "bdw"])
def test_indirect_predicated_and_compute(boot, name):
    gpu = boot(name)
    indirect = [*load(0x2434, 12), *load(0x2438, 2), *gpu.draw(3, flags=1 << 10)]
    assert counted(gpu, IA_VERTICES, indirect) == 24
    for source, vertices in ((0, 3), (1, 0)):
        if_equal = [*load(0x2400, source), 0x06000082, *gpu.draw(3, flags=1 << 8)]
        assert counted(gpu, IA_VERTICES, if_equal) == vertices

    # 2 x 3 x 4 groups of 20 invocations: one whole SIMD16 thread, and four lanes of another.
    shape = 1 << 30 | 1
    walker = [0x71050009, 0, shape, 0, 2, 0, 3, 0, 4, 0xF, 1]
    if gpu.gen8:
        walker = [0x7105000D, 0, 0, 0, shape, 0, 0, 2, 0, 0, 3, 0, 4, 0xF, 1]
    assert counted(gpu, CS_INVOCATIONS, walker) == 480
    assert gpu.log("dispatch")[0]["groups"] == 24


def test_primitive_restart(boot):
    gpu = boot()
    struct.pack_into("<8H", gpu.data, 512, 0, 1, 2, 0xFFFF, 3, 4, 5, 6)
    draw = gpu.draw(8, topology=5 | 1 << 8)
    commands = [0x780A0101, DATA + 512, DATA + 527, 0x780C0100, 0xFFFF, *draw]
    assert [counted(gpu, register, commands) for register in (IA_VERTICES, IA_PRIMITIVES)] == [7, 3]


def test_math_and_copies(boot):
    gpu = boot("bdw")
    subtract = [0x0D000003, 0x08008000, 0x08008401, 0x10100000, 0x18000831]
    gpu.run([
        0x10000002, *gpu.pointer(64), 50, 0x14800002, GPR, *gpu.pointer(64),
        *load(GPR + 24, 8), 0x15000001, GPR + 24, GPR + 8, *subtract, *gpu.store(GPR + 16, 0),
        0x17000003, *gpu.pointer(8), *gpu.pointer(0),
    ])
    assert gpu.qword(0) == gpu.qword(8) == 42


@pytest.mark.parametrize("name, shared", [("hsw", False), ("ilk", True)])
def test_statistics_belong_to_a_context(boot, name, shared):
    gpu = boot(name, "gen4_shared_statistics=1")
    gpu.run(gpu.store(IA_VERTICES, 0))
    gpu.run(gpu.draw(30), ctx=gpu.context())
    gpu.run(gpu.store(IA_VERTICES, 8))
    assert gpu.qword(8) - gpu.qword(0) == 30 * shared


@pytest.mark.parametrize("name", ["hsw", "chv"])
def test_relocation(boot, name):
    gpu = boot(name)
    gpu.run(gpu.post_sync(1, 0, 99), relocations=[(2, 40)])
    assert (gpu.qword(0), gpu.qword(40)) == (0, 99)


def test_writes_wait_for_gpu_time(boot):
    gpu = boot(options="next_draw=1h")
    syncobj = ctypes.c_uint32(gpu.drm(0xBF, "II", 0, 0)[1])

    def wait_syncobj():
        return gpu.drm(0xC3, "QqIIII", address(syncobj), 0, 1, 0, 0, 0)[0]

    assert wait_syncobj() == -EINVAL
    commands = [*gpu.post_sync(3, 0), *gpu.draw(3), *gpu.post_sync(3, 8)]
    assert gpu.submit(commands, fences=[(syncobj.value, 2)]) == 0
    gpu.set("advance=30min")
    assert gpu.qword(0) and not gpu.qword(8)
    assert gpu.wait(1000) == wait_syncobj() == -ETIME

    gpu.set("speed=36000")
    deadline = time.monotonic() + 60
    while not gpu.qword(8) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert 0 <= (gpu.qword(8) - gpu.qword(0)) * 80 - 3600 * SECOND_NS < 1000
    assert gpu.wait() == wait_syncobj() == 0


@pytest.mark.parametrize("width", [32, 36])
def test_timestamp_wraps(boot, width):
    gpu = boot(options=f"wrap_lead=100s,timestamp=wrap{width}")
    before = gpu.timestamp()
    gpu.set("advance=100s")
    assert before < 2**width and gpu.timestamp() % 2**width < before
    assert gpu.timestamp() >> 32 == (1 if width == 32 else 0)


@pytest.mark.parametrize("name", ["hsw", "bdw", "chv"])
def test_reports_match_the_log(boot, name):
    gpu = boot(name, "rates=dense,next_draw=1ms")
    gpu.open_stream(gpu.intel_set("RenderBasic"))
    gpu.run(gpu.measured(gpu.draw(3000)))
    first, last = gpu.report(0), gpu.report(1)
    (begin, end), (draw,) = gpu.log("rpc"), gpu.log("draw")

    assert first[0] == 7 and delta(first, last, 1) == end["ticks"] - begin["ticks"]
    for bank, start in (("a", 4 if gpu.gen8 else 3), ("b", 48), ("c", 56)):
        truth = [b - a for a, b in zip(begin[bank], end[bank])]
        assert [delta(first, last, start + i) for i in range(len(truth))] == truth
        assert all(truth)
    assert [b - a for a, b in zip(begin["a"], end["a"])] == draw["a"]
    assert delta(first, last, 3 if gpu.gen8 else HSW_C2) == end["clock"] - begin["clock"]
    assert last[4] < first[4], "the counters start near their wrap"
    if gpu.gen8:
        assert (first[40], last[40]) == (0xFFFFFFFF, 0)
    assert gpu.violations() == []


@pytest.mark.parametrize(
    "name, dword", [("RenderBasic", HSW_C2), ("MemoryReads", 63), ("SamplerBalance", 55)]
)
def test_haswell_clock_slot_follows_the_registers(boot, name, dword):
    gpu = boot(options="next_draw=1ms")
    stream = gpu.open_stream(gpu.intel_set(name))

    def clock_slots():
        gpu.run(gpu.measured(gpu.draw(3)))
        begin, end = gpu.log("rpc")[-2:]
        clocks = end["clock"] - begin["clock"]
        return [i for i in range(48, 64) if delta(gpu.report(0), gpu.report(1), i) == clocks]

    assert clock_slots() == [dword]
    gpu.close_stream(stream)
    gpu.set(f"squat_set={name}")
    gpu.open_stream(2)
    assert clock_slots() == []


def test_config_reaches_only_the_filtered_contexts_flex(boot):
    gpu = boot("bdw")
    render, compute = gpu.intel_set("RenderBasic"), gpu.intel_set("ComputeExtra")
    ours = gpu.context()
    stream = gpu.open_stream(render, {CTX: ours})
    gpu.run(gpu.draw(3000), ctx=ours)
    gpu.ioctl(stream, CONFIG, compute)
    gpu.run(gpu.draw(3000), ctx=ours)
    gpu.run(gpu.draw(3000))
    before, after, other = (draw["a"][7:21] for draw in gpu.log("draw"))
    assert before == other != after


@pytest.mark.parametrize("harsh", [0, 1])
def test_haswell_per_context_stream_freezes(boot, harsh):
    gpu = boot(options=f"foreign_rpc_dropped={harsh},foreign=1ms")
    ours = gpu.context()
    gpu.open_stream(gpu.add_config(), {CTX: ours})
    gpu.run(gpu.rpc(0), ctx=ours)
    gpu.run([*gpu.draw(300), *gpu.stall(), *gpu.rpc(512)])
    gpu.run([*gpu.draw(30), *gpu.sync(), *gpu.rpc(256)], ctx=ours)
    assert delta(gpu.report(0), gpu.report(1), 3 + 5) == 15
    assert delta(gpu.report(0), gpu.report(1), 1) > 25000
    assert gpu.report(2)[0] == (0 if harsh else 7)


def test_a_snapshot_without_a_stall_is_stale(boot):
    gpu = boot(options="next_draw=10ms")
    gpu.open_stream(gpu.add_config())
    gpu.run([*gpu.rpc(0), *gpu.draw(300), *gpu.rpc(256)])
    assert delta(gpu.report(0), gpu.report(1), 3 + 5) == 0
    assert gpu.violations() == ["no-stall"]


@pytest.mark.parametrize("hangs", [0, 1])
def test_oa_turned_off_under_a_queued_report(boot, hangs):
    gpu = boot(options=f"next_draw=1h,rpc_off_hangs={hangs}")
    stream = gpu.open_stream(gpu.add_config())
    gpu.submit(gpu.measured(gpu.draw(3)))
    gpu.set("advance=1s")
    gpu.ioctl(stream, DISABLE)
    gpu.set("advance=1h")
    assert (gpu.report(0)[0], gpu.report(1)[0]) == (7, 0)
    assert gpu.violations() == ["oa-off"] and gpu.state()["resets"] == hangs


@pytest.mark.parametrize("name, violations", [("hsw", []), ("bdw", ["set-changed"])])
def test_config_overtakes_other_contexts_on_gen8(boot, name, violations):
    gpu = boot(name, "next_draw=1h")
    stream = gpu.open_stream(gpu.intel_set("RenderBasic"))
    gpu.submit(gpu.draw(3))
    gpu.submit(gpu.rpc(0))
    gpu.ioctl(stream, CONFIG, gpu.intel_set("ComputeBasic"))
    gpu.set("advance=2h")
    assert gpu.violations() == violations


def test_bad_addresses(boot):
    gpu = boot("chv")
    gpu.open_stream(gpu.add_config())
    gpu.run([*gpu.rpc(32), *gpu.rpc(DATA_BYTES - 192), *gpu.rpc(1), *gpu.post_sync(1, 4)])
    assert gpu.violations() == ["misaligned", "out-of-bounds", "privileged", "misaligned"]


@pytest.mark.parametrize("register", [0xA01C, 0x91B8, 0x2094, 0x2360, 0x2364, 0x2800])
@pytest.mark.parametrize("name, demoted", [("hsw", True), ("bdw", False)])
def test_an_unlisted_register_demotes_the_whole_batch(boot, name, demoted, register):
    gpu = boot(name)
    gpu.run([*load(GPR, 5), *gpu.store(GPR, 0), *gpu.store(register, 8)])
    assert gpu.qword(0) == (0 if demoted else 5)
    assert gpu.violations() == ["demoted"] * demoted


def test_the_parser_refuses_a_batch_without_an_end(boot):
    gpu = boot()
    assert gpu.submit([0, 0], end=False) == -EINVAL


@pytest.mark.parametrize("fault", ["reset=1", "reset_batch=1"])
def test_reset(boot, fault):
    gpu = boot(options=fault)
    ctx = gpu.context(recoverable=False)
    gpu.run([*gpu.post_sync(1, 0, 1), *gpu.draw(3), *gpu.post_sync(1, 8, 1)], ctx=ctx)
    assert (gpu.qword(0), gpu.qword(8)) == (1, 0)
    assert gpu.submit([], ctx=ctx) == -EIO
    assert gpu.reset_stats(ctx) == (0, 1, 0)
    assert gpu.submit([], ctx=gpu.context()) == 0


def test_allocation_failures_and_accounting(boot):
    gpu = boot()
    gpu.set("fail_create=2,fail_map=1")
    handle = gpu.create_buffer(5000)
    assert gpu.create_buffer(1) == gpu.map(handle, 8192) == -ENOMEM
    memory = gpu.map(handle, 8192)
    gpu.drm(0x09, "II", handle, 0)
    assert (gpu.state()["bo_bytes"], gpu.state()["mappings"]) == (DATA_BYTES + 8192, 2)
    gpu.lib.munmap(memory, ctypes.c_size_t(8192))
    assert (gpu.state()["bo_bytes"], gpu.state()["mappings"]) == (DATA_BYTES, 1)


def test_a_mark_keeps_its_label(boot):
    gpu = boot()
    gpu.lib.crocus_sim_mark('a "b"\\\né'.encode())
    assert gpu.log("mark")[0]["label"] == 'a "b"\\\né'
