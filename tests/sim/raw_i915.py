# SPDX-License-Identifier: MIT
"""A client of the simulated device that uses raw ioctls, with the kernel's numbers spelt out."""

import ctypes
import json
import os
import select
import struct
from pathlib import Path

RENDER_NODE = b"/dev/dri/renderD128"
METRICS = "/sys/class/drm/card0/metrics"
CTX, SAMPLE_OA, SET, FORMAT, EXPONENT, HOLD, SSEU, POLL, CLASS, INSTANCE = range(1, 11)
RENDER, COPY = 0, 1
NONBLOCK, DISABLED = 2, 4
WRITTEN, PINNED, ASYNC = 4, 16, 64
ENABLE, DISABLE, CONFIG = 0x6900, 0x6901, 0x6902
SAMPLE, REPORT_LOST, BUFFER_LOST = 1, 2, 3
UUID = "01234567-0123-0123-0123-0123456789ab"
SECOND_NS = 10**9
# Where every batch finds the device's one data buffer.
DATA = 0x40000000
DATA_BYTES = 8192
SCRATCH = DATA_BYTES - 8
STALL, FLUSH_ENABLE = 1 << 20, 1 << 7


def library_path():
    return Path(os.environ["CROCUS_PERF_LIBDIR"]) / "libcrocus-sim.so"


def buffer(layout, *values):
    return ctypes.create_string_buffer(struct.pack("<" + layout, *values))


def address(memory):
    return ctypes.addressof(memory)


def dwords(data):
    return struct.unpack(f"<{len(data) // 4}I", data)


def delta(first, last, index):
    return (last[index] - first[index]) % 2**32


class Device:
    """Calls return what the kernel's do: a negative errno on failure."""

    def __init__(self, library, log_path):
        self.lib = ctypes.CDLL(str(library), use_errno=True)
        self.lib.mmap.restype = ctypes.c_void_p
        self.log_path = log_path
        self.fd = self.lib.open(RENDER_NODE, os.O_RDWR)
        assert self.fd >= 0
        self.streams = []
        self.verx10 = self.log("device")[0]["verx10"]
        self.gen8 = self.verx10 >= 80
        self.data_handle, self.data = self.mapped_buffer(DATA_BYTES)

    def close(self):
        for fd in [*self.streams, self.fd]:
            self.lib.close(fd)

    def set(self, options):
        assert self.lib.crocus_sim_set(options.encode()) == 0

    def state(self):
        text = ctypes.create_string_buffer(4096)
        assert 0 < self.lib.crocus_sim_state(text, 4096) < 4096
        return json.loads(text.value)

    def log(self, *events):
        lines = map(json.loads, self.log_path.read_text().splitlines())
        return [line for line in lines if line["event"] in events]

    def violations(self):
        return [line["kind"] for line in self.log("violation")]

    def read_file(self, path):
        fd = self.lib.open(path.encode(), os.O_RDONLY)
        if fd < 0:
            return None
        with os.fdopen(fd) as file:
            return file.read()

    def ioctl(self, fd, request, argument=0):
        result = self.lib.ioctl(fd, ctypes.c_ulong(request), ctypes.c_void_p(argument))
        return result if result >= 0 else -ctypes.get_errno()

    def drm(self, number, layout, *values):
        """Return the result, then the structure's fields afterwards."""
        memory = buffer(layout, *values)
        request = 0xC0006400 | struct.calcsize("<" + layout) << 16 | number
        result = self.ioctl(self.fd, request, address(memory))
        return (result, *struct.unpack_from("<" + layout, memory))

    def i915(self, number, layout, *values):
        return self.drm(0x40 + number, layout, *values)

    def param(self, number):
        value = ctypes.c_int()
        return self.i915(0x06, "QQ", number, address(value))[0] or value.value

    def query(self, item_id, flags=0, data=b""):
        memory = ctypes.create_string_buffer(data, 1024)
        item = buffer("QiIQ", item_id, 1024, flags, address(memory))
        assert self.i915(0x39, "IIQ", 1, 0, address(item))[0] == 0
        length = struct.unpack_from("<i", item, 8)[0]
        return length if length < 0 else memory.raw[:length]

    def timestamp(self):
        return self.i915(0x31, "QQ", 0x2358 | 1, 0)[2]

    def create_buffer(self, size):
        result, _, handle, _ = self.i915(0x1B, "QII", size, 0, 0)
        return result or handle

    def map(self, handle, size):
        offset = self.i915(0x24, "IIQQQ", handle, 0, 0, 2, 0)[3]
        pointer = self.lib.mmap(None, ctypes.c_size_t(size), 3, 1, self.fd, ctypes.c_long(offset))
        if pointer == 2**64 - 1:
            return -ctypes.get_errno()
        return (ctypes.c_char * size).from_address(pointer)

    def mapped_buffer(self, size):
        handle = self.create_buffer(size)
        return handle, self.map(handle, size)

    def reset_stats(self, ctx):
        """Return the resets of the GPU, and those that the context caused and suffered."""
        return self.i915(0x32, "6I", ctx, 0, 0, 0, 0, 0)[3:6]

    def context(self, recoverable=True):
        handle = self.i915(0x2D, "II", 0, 0)[1]
        assert self.i915(0x35, "IIQQ", handle, 0, 8, recoverable)[0] == 0
        return handle

    def engine_context(self, *classes):
        """Return a context with a slot for each engine class, or the error."""
        handle = self.i915(0x2D, "II", 0, 0)[1]
        engines = buffer(f"Q{len(classes)}I", 0, *classes)
        size = 8 + 4 * len(classes)
        return self.i915(0x35, "IIQQ", handle, size, 10, address(engines))[0] or handle

    def syncobj(self):
        return self.drm(0xBF, "II", 0, 0)[1]

    def submit(self, commands, ctx=0, end=True, relocations=(), fences=(), ring=1, ordered=True):
        """Queue a batch. The data buffer is pinned, unless there are relocations to it.

        Every batch writes that buffer, which orders them unless `ordered` is false.
        """
        flags = WRITTEN | (0 if relocations else PINNED) | (0 if ordered else ASYNC)
        words = [*commands, 0x05000000] if end else list(commands)
        words += [0] * (len(words) % 2)
        handle, memory = self.mapped_buffer(4096)
        struct.pack_into(f"<{len(words)}I", memory, 0, *words)
        entries = buffer(
            "IIQQII" * len(relocations),
            *(
                field
                for dword, offset in relocations
                for field in (self.data_handle, offset, 4 * dword, 0, 2, 2)
            ),
        )
        objects = buffer(
            "IIQQQQQQ" * 2,
            *(self.data_handle, 0, 0, 0, DATA, flags, 0, 0),
            *(handle, len(relocations), address(entries), 0, 0, 0, 0, 0),
        )
        array = buffer("II" * len(fences), *(field for fence in fences for field in fence))
        return self.i915(
            0x29,
            "QIIIIIIQQQQ",
            *(address(objects), 2, 0, 4 * len(words), 0, 0, len(fences), address(array)),
            *(ring | 1 << 19, ctx, 0),
        )[0]

    def wait(self, timeout_ns=-1):
        return self.i915(0x2C, "IIq", self.data_handle, 0, timeout_ns)[0]

    def run(self, commands, **arguments):
        assert self.submit(commands, **arguments) == 0
        assert self.wait() == 0

    def report(self, index):
        return dwords(self.data[256 * index:256 * (index + 1)])

    def qword(self, offset):
        return struct.unpack_from("<Q", self.data, offset)[0]

    def pointer(self, offset):
        return [DATA + offset] + [0] * self.gen8

    def stall(self):
        if self.verx10 < 60:
            return [0x7A000002, 0, 0, 0]
        return [0x7A000003 + self.gen8, 1 << 20 | 2, 0, 0, 0] + [0] * self.gen8

    def sync(self):
        """A stall, and on Haswell the write and the load that complete it."""
        if self.verx10 != 75:
            return self.stall()
        return [*self.post_sync(1, SCRATCH, flags=STALL), *self.load(0x243C, SCRATCH)]

    def load(self, register, offset):
        return [0x14800001 + self.gen8, register, *self.pointer(offset)]

    def store_number(self, offset, value):
        return [0x10000002, *([] if self.gen8 else [0]), *self.pointer(offset), value]

    def post_sync(self, operation, offset, value=0, flags=0):
        return [0x7A000003 + self.gen8, operation << 14 | flags, *self.pointer(offset), value, 0]

    def rpc(self, offset, report_id=7):
        return [0x14000001 + self.gen8, *self.pointer(offset), report_id]

    def store(self, register, offset):
        command = 0x12000001 + self.gen8
        return [
            *(command, register, *self.pointer(offset)),
            *(command, register + 4, *self.pointer(offset + 4)),
        ]

    def draw(self, vertices, topology=4, instances=1, flags=0):
        """A draw on 100 x 100 pixels, with vertex statistics on."""
        state = [0x680B0001, 0x79000002, 0, 99 << 16 | 99, 0]
        if self.verx10 < 70:
            return [*state, 0x7B000004 | topology << 10, vertices, 0, instances, 0, 0]
        if self.gen8:
            state += [0x784B0000, topology, 0x78100007, 0, 0, 0, 0, 0, 0, 1, 0]
        else:
            state += [0x78100004, 0, 0, 0, 0, 1]
        return [*state, 0x7B000005 | flags, topology, vertices, 0, instances, 0, 0]

    def measured(self, commands):
        return [*self.stall(), *self.rpc(0), *commands, *self.sync(), *self.rpc(256)]

    def add_config(self, uuid=UUID, mux=(0x9840, 1), boolean=(), flex=()):
        lists = [buffer(f"{len(each)}I", *each) for each in (mux, boolean, flex)]
        counts = [len(each) // 2 for each in (mux, boolean, flex)]
        return self.i915(0x37, "36sIIIQQQ", uuid.encode(), *counts, *map(address, lists))[0]

    def remove_config(self, config):
        return self.i915(0x38, "Q", config)[0]

    def intel_set(self, name):
        self.set(f"add_set={name}")
        return [line["id"] for line in self.log("config_add") if line["set"] == name][-1]

    def open_stream(self, config, changes=None, flags=NONBLOCK):
        """`changes` adds properties, or with None takes one away."""
        merged = {SAMPLE_OA: 1, SET: config, FORMAT: 10 if self.gen8 else 5, **(changes or {})}
        pairs = [field for pair in merged.items() if pair[1] is not None for field in pair]
        memory = buffer(f"{len(pairs)}Q", *pairs)
        fd = self.i915(0x36, "IIQ", flags, len(pairs) // 2, address(memory))[0]
        if fd >= 0:
            self.streams.append(fd)
        return fd

    def close_stream(self, fd):
        self.streams.remove(fd)
        self.lib.close(fd)

    def read_bytes(self, fd, size=1 << 20):
        memory = ctypes.create_string_buffer(size)
        length = self.lib.read(fd, memory, ctypes.c_size_t(size))
        return memory.raw[:length] if length >= 0 else -ctypes.get_errno()

    def read(self, fd, size=1 << 20):
        """Return (type, dwords) for each record, or the error."""
        data = self.read_bytes(fd, size)
        if isinstance(data, int):
            return data
        records, offset = [], 0
        while offset < len(data):
            kind, _, length = struct.unpack_from("<IHH", data, offset)
            assert length == (264 if kind == SAMPLE else 8)
            records.append((kind, dwords(data[offset + 8:offset + length])))
            offset += length
        return records

    def kinds(self, fd):
        return [kind for kind, _ in self.read(fd)]


def readable(fd, timeout_ms=0):
    poller = select.poll()
    poller.register(fd, select.POLLIN)
    return bool(poller.poll(timeout_ms))
