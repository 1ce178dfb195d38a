# SPDX-License-Identifier: MIT
"""Brackets in a client's own batches give the simulator's true totals, or a status."""

import ctypes
import struct
from ctypes import byref, c_size_t

import pytest
from library import binding
from library.binding import FINISHED, Status, sized
from sim import raw_i915

OA_DEVICES = ["hsw", "bdw", "chv", "skl", "tgl"]
MIXED = ["GpuCoreClocks", "EuActive", "VsThreads", "vertices", "A0", "C2"]
# Several wraps of the fastest counters, in a tenth of a second or less.
LONG = {"hsw": "idle_speed=1,speed=10,next_draw=1s", "bdw": "idle_speed=1,speed=200,next_draw=20s",
        "icl": "idle_speed=1,speed=50,next_draw=5s"}


@pytest.mark.parametrize("device", ["hsw", "hsw-gt3", "bdw-gt3", "chv", "kbl", "icl", "adl"])
def test_every_set_gives_the_true_values(gpu, device):
    gpu.raw.set("rates=dense,foreign=100us")
    for symbol, metric_set in gpu.log.metric_sets.items():
        query = gpu.query(set=symbol)
        gpu.raw.run([*gpu.raw.draw(3), *query.around(gpu.raw.draw(3000)), *gpu.raw.draw(6)])
        values = query.check()
        assert list(values) == [counter.name for counter in metric_set.offered(gpu.log.device)]
        assert gpu.truth().set == symbol and any(values.values())
        gpu.lib.query_destroy(query.handle)


@pytest.mark.parametrize("device", ["snb", "ivb", "hsw", "bdw"])
@pytest.mark.parametrize("options", ["paranoid=1"])
def test_statistics_need_no_stream_and_work_with_relocations(gpu, device, options):
    query = gpu.query(["vertices", "primitives", "gpu_time"])
    (begin, first), (end, second) = (query.write(each, 128, True) for each in ("begin", "end"))
    work = gpu.raw.draw(300)
    shift = len(begin) + len(work)
    gpu.raw.run([*begin, *work, *end],
                relocations=[*first, *((dword + shift, offset) for dword, offset in second)])

    values = query.check(128, snapshot="timestamp")
    assert (values["vertices"], values["primitives"]) == (300, 100)
    assert gpu.raw.state()["stream_opens"] == 0


@pytest.mark.parametrize("device", OA_DEVICES)
def test_relocations_name_every_address(gpu, device):
    query = gpu.query(MIXED, registers=[0x2358])
    for end in ("begin", "end"):
        dwords, places = query.write(end, 64, relocated=True)
        for dword, offset in places:
            assert dwords[dword] == offset - 64 < query.info.memory_B
            dwords[dword] = raw_i915.DATA + offset
        assert dwords == query.write(end, 64)


def test_nested_brackets_and_resubmission(gpu):
    query = gpu.query(MIXED)
    step = query.info.memory_B
    batch = query.around([*gpu.raw.draw(30), *query.around(gpu.raw.draw(600), step)])
    for _ in range(2):
        gpu.raw.run(batch)
        assert query.check(0, begin=-4, end=-1)["vertices"] == 630
        assert query.check(step, begin=-3, end=-2)["vertices"] == 600
        for offset in (0, step):
            assert gpu.lib.query_rearm(query.handle, query.memory(offset)) == Status.OK
            assert query.read(offset, flags=0)[0] == Status.NOT_READY


def test_not_ready_stores_nothing(gpu):
    query = gpu.query(MIXED)
    gpu.raw.set("next_draw=1min")
    assert gpu.raw.submit(query.around(gpu.raw.draw(3))) == 0
    status, values = query.read(flags=0)
    assert status == Status.NOT_READY and set(values.values()) == {None}
    assert query.extra(binding.TIMESTAMP) == Status.NOT_READY

    gpu.raw.set("advance=61s")
    assert gpu.raw.wait() == 0
    while query.read(flags=0)[0] == Status.NOT_READY:
        pass
    assert query.check()["vertices"] == 3


@pytest.mark.parametrize("device", LONG)
@pytest.mark.parametrize("fault", [
    "wrap_lead=500ms,timestamp=wrap32", "wrap_lead=500ms,timestamp=wrap36", "lose_every=3",
    "unknowns=1", "eintr_reads=5", "malformed=zero-size",
])
def test_a_long_bracket_is_exact(gpu, device, fault):
    if device == "icl" and fault.startswith(("lose", "malformed")):
        # Until it has timed a span this long, a lost report could hide a switch.
        refining = gpu.query(MIXED)
        gpu.raw.set(f"heartbeat=0,{LONG[device]}")
        gpu.raw.run(refining.around(gpu.raw.draw(3)))
        refining.check()
    gpu.raw.set(fault)
    query = gpu.query(MIXED)
    gpu.raw.set(f"rates=worst,{LONG[device]}")
    gpu.raw.run(query.around(gpu.raw.draw(3)))
    assert query.check()["A0"] > 2**33


@pytest.mark.parametrize("device", LONG)
def test_a_long_bracket_can_be_read_after_the_last_disable(gpu, device):
    query = gpu.query(MIXED)
    gpu.raw.set(f"rates=worst,{LONG[device]}")
    gpu.raw.run(query.around(gpu.raw.draw(3)))
    assert query.disable() == Status.OK and not gpu.raw.state()["stream_open"]
    assert query.check()["A0"] > 2**33


@pytest.mark.parametrize("fault", ["mute=1", "lose_after=200ms,lose_for=3s", "lose_buffer=1"])
def test_a_long_bracket_without_its_reports_says_so(gpu, fault):
    query = gpu.query(MIXED)
    batch = query.around(gpu.raw.draw(3))
    gpu.raw.set(f"rates=worst,next_draw=4s,{fault}")
    assert gpu.raw.submit(batch) == 0
    gpu.raw.set("advance=5s")
    assert gpu.raw.wait() == 0
    assert query.check_fails(Status.REPORTS_LOST)["vertices"] == 3

    gpu.raw.run(query.around(gpu.raw.draw(3)))
    query.check()


def test_polling_a_long_bracket_ends_even_if_no_report_comes(gpu):
    query = gpu.query(MIXED)
    gpu.raw.set("mute=1,next_draw=100ms")
    gpu.raw.run(query.around(gpu.raw.draw(3)))
    gpu.raw.set("advance=600ms")
    assert query.read(flags=0)[0] == Status.REPORTS_LOST


def test_an_overflow_spoils_only_the_bracket_that_it_cuts(gpu):
    query = gpu.query(MIXED)
    step = query.info.memory_B
    gpu.raw.set("restart_zeroes=1,next_draw=100ms")
    gpu.raw.run(query.around(gpu.raw.draw(3), 0))
    gpu.raw.run(query.around(gpu.raw.draw(6), step))
    gpu.raw.run(query.write("begin", 2 * step))

    # Reading the long one finds the overflow, and the kernel restarts the counters.
    gpu.raw.set("lose_buffer=1")
    query.read(0, flags=0)
    gpu.raw.run(query.write("end", 2 * step))
    query.check_fails(Status.REPORTS_LOST, 2 * step)
    query.check(step, begin=2, end=3)


def test_a_stream_left_alone_for_an_hour_still_serves(gpu):
    query = gpu.query(MIXED)
    gpu.raw.set("advance=1h")
    batch = query.around(gpu.raw.draw(3))
    gpu.raw.set(f"rates=worst,{LONG['hsw']}")
    gpu.raw.run(batch)
    assert gpu.log.events("overflow") and query.check()["A0"] > 2**33


def test_a_bracket_across_a_disable_is_not_exact(gpu):
    query = gpu.query(MIXED)
    gpu.raw.run(query.write("begin"))
    assert (query.disable(), query.enable()) == (Status.OK, Status.OK)
    gpu.raw.run(query.write("end"))
    query.check_fails(Status.REPORTS_LOST)


def test_a_bracket_that_ran_with_the_unit_off_is_not_exact(gpu):
    gpu.allowed_violations = ["oa-off"]
    query = gpu.query(MIXED)
    batch = query.around(gpu.raw.draw(3))
    query.disable()
    gpu.raw.run(batch)
    query.check_fails(Status.REPORTS_LOST)
    assert "disabled" in gpu.lib.error


def test_a_reset_is_told_once_the_batch_has_finished(gpu):
    query = gpu.query(MIXED)
    gpu.raw.set("reset=1")
    gpu.raw.run(query.around(gpu.raw.draw(3)))
    assert query.read(flags=0)[0] == Status.NOT_READY
    query.check_fails(Status.GPU_RESET)


@pytest.mark.parametrize("device", ["hsw", "bdw"])
def test_a_bad_target_is_refused_untouched(gpu, device):
    query = gpu.query(MIXED)
    info = query.info
    buffers = [ctypes.create_string_buffer(b"\xa5" * 4096, 4096) for _ in range(3)]
    commands, memory, relocations = map(ctypes.addressof, buffers)
    good = dict(commands=commands, commands_B=info.begin_commands_B, memory=memory,
                memory_B=info.memory_B, memory_address=4096, relocations=relocations,
                relocation_capacity=info.begin_relocation_count)

    for member, value, expected in [
        ("commands_B", info.begin_commands_B - 1, Status.TOO_SMALL),
        ("memory_B", info.memory_B - 1, Status.TOO_SMALL),
        ("relocation_capacity", info.begin_relocation_count - 1, Status.TOO_SMALL),
        ("commands", commands + 2, Status.INVALID),
        ("memory", None, Status.INVALID),
        ("memory_address", 4096 + 32, Status.INVALID),
        ("memory_address", 2**(32 if device == "hsw" else 48) - 64, Status.INVALID),
    ]:
        target = sized(binding.Target, **{**good, member: value})
        for write in (gpu.lib.query_write_begin, gpu.lib.query_write_end):
            assert write(query.handle, byref(target)) == expected and member in gpu.lib.error

    target = sized(binding.Target, **good)
    assert gpu.lib.query_write_end(query.handle, byref(target)) == Status.INVALID
    assert gpu.lib.query_read(query.handle, memory, 0, None, 99) == Status.INVALID
    query.disable()
    assert gpu.lib.query_write_begin(query.handle, byref(target)) == Status.INVALID
    assert all(set(buffer.raw) == {0xa5} for buffer in buffers)

    query.enable()
    assert gpu.lib.query_write_begin(query.handle, byref(target)) == Status.OK
    used = (info.begin_commands_B, info.memory_B, 8 * info.begin_relocation_count)
    assert [len(buffer.raw.rstrip(b"\xa5")) for buffer in buffers] == list(used)
    assert gpu.lib.query_read(query.handle, memory, 0, None, len(MIXED) - 1) == Status.TOO_SMALL


@pytest.mark.parametrize("device", ["bdw"])
def test_extras_and_registers(gpu, device):
    query = gpu.query(MIXED, extras=0x7f, registers=[0x2600, 0x2310])
    assert query.register(2) == Status.INVALID

    def mark(number):
        return [1 << 22 | number, 0x11000001, 0x2600, 1000 + number]

    gpu.raw.set("rates=dense,mhz=650,next_draw=100ms")
    gpu.raw.run([*mark(7), *query.around([*gpu.raw.draw(300), *mark(9)])])
    query.check()

    begin, end = gpu.log.events("timestamp")[-2:]
    assert query.extra(binding.TIMESTAMP) == (80 * begin["value"], 80 * end["value"])
    assert query.extra(binding.FREQUENCY) == (650_000_000, 650_000_000)
    assert query.extra(binding.NOOPID) == (7, 9)
    counts = gpu.truth().totals["perfcnt"]
    assert all(counts) and [query.extra(binding.PERFCNT1), query.extra(binding.PERFCNT2)] == [
        (0, count) for count in counts]
    (head, _), (tail, later_tail) = query.extra(binding.OA_HEAD), query.extra(binding.OA_TAIL)
    assert head <= tail < later_tail
    assert query.register(0) == (1007, 1009)
    assert (query.register(1)[1] - query.register(1)[0]) % 2**32 == 300

    gpu.raw.set("oa_pointers_hidden=1")
    gpu.raw.run(query.around([]))
    assert query.extra(binding.OA_TAIL) == Status.UNSUPPORTED and "tail" in gpu.lib.error


@pytest.mark.parametrize("device, refused", [
    ("ivb", ["frequency", "NOOPID", "PERFCNT1", "PERFCNT2", "head", "tail"]),
    ("hsw", ["frequency", "NOOPID", "PERFCNT1", "PERFCNT2", "head", "tail"]),
    ("chv", ["frequency"]),
])
def test_what_a_batch_may_not_read_is_refused_by_name(gpu, device, refused):
    for bit, name in enumerate(["frequency", "NOOPID", "PERFCNT1", "PERFCNT2", "head", "tail"], 1):
        outcome = gpu.try_query(["vertices"], extras=1 << bit)
        assert (outcome == Status.UNSUPPORTED and name in gpu.lib.error) == (name in refused)
    for address in (0xa01c, 0x2800, 0x2312):
        assert gpu.try_query(registers=[0x2310, address]) == Status.UNSUPPORTED
        assert hex(address) in gpu.lib.error
    assert gpu.try_query(registers=[0x2310] * 65) == Status.INVALID


@pytest.mark.parametrize("device", ["ivb", "hsw"])
def test_no_accepted_register_demotes_a_batch(gpu, device):
    accepted = 0
    for address in [*range(0x2000, 0x2c00, 4), *range(0x5100, 0x5300, 4),
                    *range(0xb000, 0xb040, 4)]:
        query = gpu.try_query(registers=[address])
        if query != Status.UNSUPPORTED:
            query.enable()
            gpu.raw.run(query.around([]))
            accepted += 1
    assert accepted > 50


@pytest.mark.parametrize("device, size_B", [("hsw", 536), ("bdw", 536), ("chv", 536)])
def test_metrics_discovery_report(gpu, device, size_B):
    query = gpu.query(set="RenderBasic", mdapi=True, extras=binding.NOOPID * (device != "hsw"))
    report, room = ctypes.create_string_buffer(b"\xa5" * size_B, size_B), c_size_t()

    def read(buffer, room_B, flags=FINISHED):
        room.value = room_B
        return gpu.lib.query_read_mdapi(query.handle, query.memory(), flags, buffer, byref(room))

    gpu.raw.set("rates=dense")
    batch = [1 << 22 | 0x1234, *query.around(gpu.raw.draw(300))]
    assert (read(None, 0), room.value, query.info.mdapi_report_B) == (Status.OK, size_B, size_B)
    assert read(report, size_B, flags=0) == Status.NOT_READY
    gpu.raw.run(batch)
    assert (read(report, size_B - 1), room.value) == (Status.TOO_SMALL, size_B)
    assert set(report.raw) == {0xa5}
    assert read(report, size_B) == Status.OK

    totals = gpu.truth().totals
    expected = [80 * totals["ticks"], *[totals["clocks"]] * (device != "hsw"), *totals["a"],
                *totals["b"], *totals["c"]]
    assert list(struct.unpack_from(f"<{len(expected)}Q", report)) == expected
    assert struct.unpack_from("<Q", report, size_B - 16)[0] == (10**9 if device == "bdw" else 0)


def test_metrics_discovery_gets_the_set_that_it_uploaded(gpu):
    uuid = "2f01b241-7014-42a7-9eb6-a925cad3daba"
    assert gpu.raw.add_config(uuid) > 0
    gpu.query(mdapi=True)
    assert gpu.raw.state()["uuid"] == uuid
