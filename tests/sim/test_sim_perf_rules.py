# SPDX-License-Identifier: MIT
"""Who may open a stream or upload a config, and the errno for those who may not."""

import struct
from errno import EACCES, EADDRINUSE, EBUSY, EFAULT, EINTR, EINVAL, ENOENT, ENOMEM

import pytest
from sim.raw_i915 import (
    CONFIG, CTX, DISABLED, EXPONENT, FORMAT, HOLD, METRICS, POLL, SAMPLE_OA, SET, SSEU, UUID,
    address, buffer,
)

OTHER_UUID = UUID.replace("ab", "cd")


@pytest.mark.parametrize("name", ["ivb", "byt", "snb", "ilk", "g45", "i965"])
def test_no_oa_before_haswell(boot, name):
    gpu = boot(name)
    assert [gpu.open_stream(2), gpu.add_config(), gpu.remove_config(2)] == [-524] * 3
    assert gpu.param(54) == 5


@pytest.mark.parametrize(
    "changes, error",
    [
        ({9: 0}, EINVAL), ({SET: 0}, EINVAL), ({SET: 77}, EINVAL), ({FORMAT: 10}, EINVAL),
        ({FORMAT: None}, EINVAL), ({SAMPLE_OA: 0}, EINVAL), ({EXPONENT: 32}, EINVAL),
        ({POLL: 99999}, EINVAL), ({HOLD: 1}, EINVAL), ({SSEU: 8}, EFAULT),
        ({EXPONENT: 5}, EACCES), ({CTX: 9}, ENOENT), ({EXPONENT: 5, CTX: 9}, EACCES),
    ],
)
def test_bad_properties(boot, changes, error):
    gpu = boot()
    config = gpu.add_config()
    assert gpu.open_stream(config, changes) == -error
    assert gpu.open_stream(config, {EXPONENT: 6, POLL: 100000}) >= 0


def test_bad_open_arguments(boot):
    gpu = boot()
    assert gpu.open_stream(gpu.add_config(), flags=8) == -EINVAL
    assert [gpu.i915(0x36, "IIQ", 0, n, 8)[0] for n in (0, 9, 1)] == [-EINVAL, -EINVAL, -EFAULT]


def test_only_haswell_per_context_is_unprivileged(boot):
    sseu = buffer("HHIQQHHI", 0, 0, 0, 1, 3, 10, 10, 0)
    hsw, chv = boot("hsw", "paranoid=1,add_set=all"), boot("chv", "paranoid=1,add_set=all")
    ctx = hsw.context()
    for changes in ({}, {CTX: ctx, HOLD: 1}, {CTX: ctx, SSEU: address(sseu)}):
        assert hsw.open_stream(2, changes) == -EACCES
    assert hsw.open_stream(2, {CTX: ctx}) >= 0
    assert chv.open_stream(2, {CTX: chv.context()}) == -EACCES
    chv.set("capable=1")
    assert chv.open_stream(2, {EXPONENT: 5}, DISABLED) >= 0


def test_one_stream_until_its_last_descriptor_closes(boot):
    gpu = boot()
    config = gpu.add_config()
    stream = gpu.open_stream(config, flags=DISABLED)
    copy = gpu.lib.dup(stream)
    gpu.close_stream(stream)
    assert gpu.open_stream(77) == -EBUSY
    gpu.lib.close(copy)
    gpu.set("oa_held=1")
    assert gpu.open_stream(config) == -EBUSY
    gpu.set("oa_held=0,fail_stream=1,eintr_ioctls=1")
    assert [gpu.open_stream(config), gpu.open_stream(config)] == [-EINTR, -ENOMEM]
    assert gpu.open_stream(config) >= 0


def test_config_ids_files_and_permission(boot):
    gpu = boot()
    assert [gpu.add_config(), gpu.add_config(OTHER_UUID)] == [2, 3]
    assert gpu.add_config(mux=(0x9844, 2)) == -EADDRINUSE
    assert gpu.read_file(f"{METRICS}/{UUID}/id") == "2\n"
    assert [gpu.remove_config(2), gpu.remove_config(2)] == [0, -ENOENT]
    assert gpu.read_file(f"{METRICS}/{UUID}/id") is None
    assert gpu.add_config() == 2
    gpu.set("paranoid=1")
    assert gpu.read_file("/proc/sys/dev/i915/perf_stream_paranoid") == "1\n"
    assert [gpu.add_config(), gpu.remove_config(99)] == [-EACCES, -EACCES]


@pytest.mark.parametrize(
    "lists, accepted_on",
    [
        ({"mux": ()}, ""), ({"uuid": UUID.replace("-", "x")}, ""), ({"mux": (0x988C, 0)}, ""),
        ({"boolean": (0x2730, 0)}, ""), ({"boolean": (0x27AC, 0)}, "hsw bdw chv"),
        ({"mux": (0x25100, 0)}, "hsw"), ({"mux": (0xD2C, 0)}, "bdw"),
        ({"mux": (0x182300, 0)}, "chv"), ({"flex": (0xE65C, 0)}, "bdw chv"),
    ],
)
def test_register_lists(boot, lists, accepted_on):
    for name in ("hsw", "bdw", "chv"):
        assert boot(name).add_config(**lists) == (2 if name in accepted_on else -EINVAL)


def test_config_query_needs_no_privilege(boot):
    gpu = boot()
    gpu.add_config(mux=(0x9840, 1, 0x9844, 2))
    gpu.set("paranoid=1")
    assert struct.unpack("<Q32xI4xQQ", gpu.query(3, flags=1)) == (2, 0, 1, 2)

    mux = buffer("4I", 0, 0, 0, 0)
    request = struct.pack("<36s4xI4x36xIIIQQQ", UUID.encode(), 0, 2, 0, 0, address(mux), 0, 0)
    assert gpu.query(3, flags=2, data=request)[48:84] == UUID.encode()
    assert struct.unpack_from("<4I", mux) == (0x9840, 1, 0x9844, 2)
    assert gpu.query(3, flags=3, data=struct.pack("<Q", 9)) == -ENOENT


def test_config_ioctl_returns_the_previous_id(boot):
    gpu = boot()
    first, second = gpu.add_config(), gpu.add_config(OTHER_UUID)
    stream = gpu.open_stream(first)
    assert [gpu.ioctl(stream, CONFIG, 77), gpu.ioctl(stream, 0x6909)] == [-EINVAL, -EINVAL]
    assert gpu.ioctl(stream, CONFIG, second) == first
    assert gpu.remove_config(second) == 0
    gpu.run(gpu.rpc(0))
    assert gpu.log("rpc")[0]["uuid"] == gpu.state()["uuid"] == OTHER_UUID


def test_races_with_another_process(boot):
    gpu = boot(options="race_add=1,race_open=remove")
    assert gpu.add_config() == -EADDRINUSE
    assert gpu.open_stream(2) == -EINVAL
    gpu.set("race_open=reuse")
    assert gpu.open_stream(gpu.intel_set("RenderBasic")) >= 0
    assert gpu.state()["set"] == "unknown"


@pytest.mark.parametrize(
    "name, eus", [("hsw-gt1", 10), ("hsw", 20), ("hsw-gt3", 40), ("bdw-gt3", 48), ("chv", 16)]
)
def test_topology(boot, name, eus):
    gpu = boot(name)
    topology = gpu.query(1)
    eu_masks = topology[16 + struct.unpack_from("<H", topology, 12)[0]:]
    assert int.from_bytes(eu_masks, "little").bit_count() == gpu.param(34) == eus


def test_costs_are_charged(boot):
    gpu = boot("chv", "enable_cost=20ms,context_cost=3ms")
    config, before_ns = gpu.add_config(), gpu.state()["gpu_ns"]
    gpu.close_stream(gpu.open_stream(config))
    state = gpu.state()
    charged = [state[f"charged_{call}_ns"] for call in ("open", "enable", "close")]
    assert charged == [3_500_000, 20_000_000, 3_000_000]
    assert state["gpu_ns"] - before_ns >= sum(charged)


@pytest.mark.parametrize(
    "text", ["colour=red", "speed=0", "speed", "draw_time=5", "add_set=Nothing", "rates=fast"]
)
def test_a_bad_option_is_named_and_nothing_applied(boot, capfd, text):
    gpu = boot()
    assert gpu.lib.crocus_sim_set(f"paranoid=1, {text}".encode()) == -1
    assert text.split("=")[0] in capfd.readouterr().err
    assert gpu.add_config() == 2
