# SPDX-License-Identifier: MIT
"""The order in which the GPU's writes land, and Haswell's end-of-pipe sync."""

import time

import pytest
from sim.raw_i915 import FLUSH_ENABLE, SCRATCH, STALL, delta

MARK, STAMP = 512, 520
VS_THREADS, IA_VERTICES = 3 + 5, 0x2310


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def queue(gpu, commands):
    """Run the commands, with the mark among them, as far as they go without real time passing."""
    assert gpu.submit(commands) == 0
    gpu.set("advance=1s")
    assert gpu.qword(MARK) == 1


@pytest.mark.parametrize("name", ["hsw", "bdw"])
def test_a_store_overtakes_a_post_sync_write(boot, name):
    gpu = boot(name, "write_gap=1h")
    queue(gpu, [*gpu.post_sync(3, STAMP, flags=STALL), *gpu.store_number(MARK, 1)])
    assert gpu.qword(STAMP) == 0 and gpu.wait(0) < 0


@pytest.mark.parametrize("barrier", ["load", "stores", "flush"])
def test_what_makes_a_store_wait_for_it(boot, barrier):
    gpu = boot(options="write_gap=1h")
    between = {
        "load": gpu.load(0x243C, STAMP),
        "stores": gpu.store_number(SCRATCH, 0) * 8,
        "flush": [0x7A000003, FLUSH_ENABLE, 0, 0, 0],
    }[barrier]
    queue(gpu, [*gpu.post_sync(3, STAMP, flags=STALL), *between, *gpu.store_number(MARK, 1)])
    assert gpu.qword(STAMP) != 0


def test_post_sync_writes_keep_their_order_and_precede_the_fence(boot):
    gpu = boot(options="write_gap=50ms")
    gpu.submit([*gpu.post_sync(3, STAMP), *gpu.post_sync(1, MARK, 1), *gpu.post_sync(1, 0, 1)])
    wait_until(lambda: gpu.qword(MARK))
    assert gpu.qword(STAMP) != 0
    assert gpu.wait() == 0 and gpu.qword(0) == 1


def test_a_post_sync_write_overtakes_a_report(boot):
    gpu = boot("bdw", "write_gap=1h,lands_last=report")
    gpu.open_stream(gpu.add_config())
    queue(gpu, [*gpu.rpc(0), *gpu.post_sync(1, MARK, 1, STALL)])
    assert not any(gpu.report(0))


def test_a_report_lands_in_parts(boot):
    gpu = boot("bdw", "write_gap=4s,lands_last=report")
    gpu.open_stream(gpu.add_config())
    gpu.submit(gpu.rpc(0))
    wait_until(lambda: gpu.report(0)[0])
    assert not any(gpu.report(0)[16:])
    assert gpu.wait() == 0 and all(gpu.report(0)[16:])


@pytest.mark.parametrize("late", [0, 1])
def test_rpc_lands_late(boot, late):
    """A late report keeps the batch from ending, where a prompt one is there before the write."""
    gpu = boot("bdw", f"rpc_lands_late={late}")
    gpu.open_stream(gpu.add_config())
    gpu.run([*gpu.rpc(0), *gpu.post_sync(1, MARK, 1)])
    (rpc,), (end,) = gpu.log("rpc"), gpu.log("batch_end")
    assert (end["ns"] - rpc["ns"] > 10_000) == late and all(gpu.report(0))


@pytest.mark.parametrize(
    "sync, complete",
    [("stall", False), ("write", False), ("other load", False), ("7 stores", False),
     ("load", True), ("8 stores", True)],
)
def test_haswell_needs_an_end_of_pipe_sync_before_a_report(boot, sync, complete):
    gpu = boot()
    write = gpu.post_sync(1, SCRATCH, flags=STALL)
    commands = {
        "stall": gpu.stall(),
        "write": write,
        "other load": write + gpu.load(0x243C, MARK),
        "load": write + gpu.load(0x243C, SCRATCH),
        "7 stores": write + gpu.store_number(MARK, 0) * 7,
        "8 stores": write + gpu.store_number(MARK, 0) * 8,
    }[sync]
    gpu.open_stream(gpu.add_config())
    gpu.run([*gpu.rpc(0), *gpu.draw(300), *commands, *gpu.rpc(256)])
    assert (delta(gpu.report(0), gpu.report(1), VS_THREADS) == 150) == complete
    assert gpu.violations() == ([] if complete else ["no-sync"])


@pytest.mark.parametrize("on", [0, 1])
def test_stall_misses_statistics(boot, on):
    gpu = boot(options=f"stall_misses_statistics={on}")
    gpu.run([*gpu.store(IA_VERTICES, 0), *gpu.draw(300), *gpu.stall(), *gpu.store(IA_VERTICES, 8),
             *gpu.sync(), *gpu.store(IA_VERTICES, 16)])
    assert (gpu.qword(8) - gpu.qword(0) < 300) == on
    assert gpu.qword(16) - gpu.qword(0) == 300
