# SPDX-License-Identifier: MIT
"""A user of the library with batches of its own, and the simulator's log to judge it by."""

import ctypes
import importlib
import os
import pickle
import struct
import sys
import traceback
from ctypes import POINTER, byref, c_char_p, c_uint32, c_uint64
from pathlib import Path

from library import binding
from library.binding import FINISHED, Status, array, sized
from sim import raw_i915
from support import places, sim_log, true_values


class Gpu:
    def __init__(self):
        log_path = Path(os.environ["CROCUS_SIM_LOG"])
        self.raw = raw_i915.Device(raw_i915.library_path(), log_path)
        self.log = sim_log.Log(log_path)
        self.lib = binding.Library(places.BUILD / "tests/library/libcrocus-perf-sanitized.so")
        self.device = self.lib.make("open_fd", self.raw.fd)
        self.info = self.lib.device_info(self.device).contents
        self.allowed_violations = []

    def counters(self, names):
        found = [self.lib.find_counter(self.device, name) for name in names]
        assert all(found), self.lib.error
        return array(POINTER(binding.Counter), found)

    def find_set(self, name):
        return self.lib.find_set(self.device, name) if name else None

    def try_query(self, names=(), set=None, registers=(), **members):
        options = sized(binding.QueryOptions, counters=self.counters(names),
                        counter_count=len(names), set=self.find_set(set),
                        registers=array(c_uint32, registers), register_count=len(registers),
                        **members)
        made = self.lib.make("query_create", self.device, byref(options))
        return made if isinstance(made, Status) else Query(self, made)

    def query(self, *arguments, context=0, **members):
        """Enabled."""
        query = self.try_query(*arguments, **members)
        assert isinstance(query, Query) and query.enable(context) == Status.OK, self.lib.error
        return query

    def try_sampler(self, names=(), set=None, period_ns=0):
        options = sized(binding.SamplerOptions, name_count=len(names), period_ns=period_ns,
                        names=array(c_char_p, [name.encode() for name in names]),
                        set=self.find_set(set))
        return self.lib.make("sampler_create", self.device, byref(options))

    def truth(self, snapshot="rpc", begin=-2, end=-1, claimed=None):
        events = self.log.events(snapshot)
        return true_values.Truth(self.log, [sim_log.Span(events[begin], events[end])],
                                 true_values.claimed_ticks(self.log, claimed or {}))


class Query:
    def __init__(self, gpu, handle):
        self.gpu, self.lib, self.handle = gpu, gpu.lib, handle
        self.info = gpu.lib.query_info(handle).contents
        self.counters = [self.info.counters[i].contents for i in range(self.info.counter_count)]

    def enable(self, context=0):
        return self.lib.query_enable(self.handle, context)

    def disable(self):
        return self.lib.query_disable(self.handle)

    def memory(self, offset=0):
        return ctypes.addressof(self.gpu.raw.data) + offset

    def write(self, end, offset=0, relocated=False):
        """The dwords; if relocated, with each relocation's dword and its offset in the data."""
        commands = ctypes.create_string_buffer(getattr(self.info, f"{end}_commands_B"))
        count = getattr(self.info, f"{end}_relocation_count")
        relocations = ctypes.create_string_buffer(b"\xff" * 8 * count, 8 * count)
        target = sized(
            binding.Target, commands=ctypes.addressof(commands), commands_B=len(commands),
            memory=self.memory(offset), memory_B=self.info.memory_B,
            memory_address=0 if relocated else raw_i915.DATA + offset,
            relocations=ctypes.addressof(relocations) if relocated else None,
            relocation_capacity=count)
        status = getattr(self.lib, f"query_write_{end}")(self.handle, byref(target))
        assert status == Status.OK, self.lib.error

        dwords = list(raw_i915.dwords(commands.raw))
        places = [(at // 4, offset + to) for at, to in struct.iter_unpack("<II", relocations.raw)]
        return (dwords, places) if relocated else dwords

    def around(self, commands, offset=0):
        return [*self.write("begin", offset), *commands, *self.write("end", offset)]

    def read(self, offset=0, flags=FINISHED):
        """The status, and the values by name; None where nothing was stored."""
        untouched = 0x5555555555555555
        values = array(binding.Value, [binding.Value(untouched)] * len(self.counters))
        status = self.lib.query_read(self.handle, self.memory(offset), flags, values, len(values))
        return status, {counter.name.decode(): None if value.u64 == untouched else
                        counter.decode(value) for counter, value in zip(self.counters, values)}

    def check(self, offset=0, **snapshots):
        """Asserts that the bracket is exact, and returns its values."""
        status, values = self.read(offset)
        assert status == Status.OK, self.lib.error
        truth = self.gpu.truth(claimed=values, **snapshots)
        wrong = {name: (value, truth.value(name)) for name, value in values.items()
                 if not true_values.agrees(value, truth.value(name))}
        assert not wrong
        return values

    def check_fails(self, expected, offset=0):
        status, values = self.read(offset)
        lost = [name for name in values
                if expected not in (Status.REPORTS_LOST, Status.SUSPENDED)
                or true_values.needs_oa_unit(name)]
        assert status == expected and not any(values[name] for name in lost)
        return values

    def extra(self, extra, offset=0):
        begin, end = c_uint64(), c_uint64()
        return self.lib.query_read_extra(self.handle, self.memory(offset), extra, byref(begin),
                                         byref(end)) or (begin.value, end.value)

    def register(self, index, offset=0):
        begin, end = c_uint32(), c_uint32()
        return self.lib.query_read_register(self.handle, self.memory(offset), index, byref(begin),
                                            byref(end)) or (begin.value, end.value)


def main(module, function):
    gpu = Gpu()
    try:
        test = getattr(importlib.import_module(f"library.{module}"), function)
        test(gpu=gpu, **pickle.load(sys.stdin.buffer))
        violations = gpu.raw.violations()
        assert set(violations) <= set(gpu.allowed_violations)
    except AssertionError as failure:
        traceback.print_exc()
        *_, (frame, _) = traceback.walk_tb(failure.__traceback__)
        sys.exit(f"{frame.f_locals}\nLast error: {gpu.lib.error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
