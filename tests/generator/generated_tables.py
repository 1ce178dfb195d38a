# SPDX-License-Identifier: MIT
"""Runs the generator, compiles its C and reads the tables back through ctypes."""

import ctypes as c
import dataclasses
import os
import subprocess
import sys
from pathlib import Path

from support import exact_metrics

ROOT = Path(__file__).resolve().parents[2]
OWN_XML = ROOT / "src/intel/perf/oa-xml"
DRIVER_XML = [exact_metrics.INTEL_XML / f"oa-{name}.xml" for name in exact_metrics.PLATFORMS]
CROCUS_XML = DRIVER_XML[:3]

# Trapping sanitizers need no run-time library, so the result loads into Python.
C_FLAGS = ["-std=c11", "-O1", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror",
           "-fsanitize=undefined,float-divide-by-zero", "-fsanitize-undefined-trap-on-error"]
# What 32-bit x86 computes with: no __int128, and the x87.
AS_ON_I386 = ["-U__SIZEOF_INT128__", "-mfpmath=387"]
GROUP_KINDS = ("set", "statistics", "status", "raw", "derived", "raw_statistics")
UNIT_KINDS = ("other", "percent", "bytes", "hz", "ns", "us")
SEMANTICS = ("event", "duration", "throughput", "ratio", "raw")

u8, u16, u32, u64 = c.c_uint8, c.c_uint16, c.c_uint32, c.c_uint64


def struct(**fields):
    return type("Struct", (c.Structure,), {"_fields_": list(fields.items())})


Totals = struct(ticks=u64, clocks=u64, a=u64 * 45, b=u64 * 8, c=u64 * 8, registers=u64 * 32,
                wall_ticks=u64, spans=u64, status=u64, pec=u64 * 64)
Variables = struct(eu_count=u64, slice_count=u64, subslice_count=u64, threads_per_eu=u64,
                   slice_mask=u64, subslice_mask=u64, timestamp_hz=u64, max_gpu_hz=u64,
                   query_mode=u64, revision=u64, compute_engine_count=u64, copy_engine_count=u64)
# A union of an integer and a double is returned like a struct of the integer.
Equation = struct(evaluate=c.CFUNCTYPE(struct(bits=u64), c.POINTER(Variables),
                                       c.POINTER(Totals)),
                  register_mask=u32, text=u32, inputs=u8)
Counter = struct(name=u32, symbol=u32, description=u32, unit_name=u32, availability=u16,
                 maximum=u16, without_set=u16, is_float=u8, semantic=u8, unit_kind=u8,
                 additive=c.c_bool)
Pair = struct(first=u32, second=u32)
Mux = struct(availability=u16, writes=Pair)
Set = struct(name=u32, symbol=u32, guid=u32, first_mux=u16, mux_count=u16, boolean_writes=Pair,
             flex_writes=Pair)
Group = struct(name=u32, first_member=u32, member_count=u16, kind=u8)
RawPlatform = struct(name=c.c_char_p, counters=c.POINTER(Counter), sets=c.POINTER(Set),
                     groups=c.POINTER(Group), registers=c.POINTER(Pair), supply=c.POINTER(u16),
                     counter_count=u16, set_count=u16, group_count=u16, register_count=u16)


def generate(output, *extras, intel_xml=CROCUS_XML, options=(), env=None):
    command = [sys.executable, ROOT / "scripts/gen_metrics.py", "--intel-xml", *intel_xml,
               *(word for extra in extras for word in ("--extra", extra)),
               "--output", output, *options]
    return subprocess.run(command, capture_output=True, text=True,
                          env={**os.environ, **(env or {})})


def build(folder, *extras, intel_xml=CROCUS_XML, flags=()):
    """Returns the platforms by name. Use a new folder each time: a path is loaded only once."""
    source, shared = folder / "tables.c", folder / "tables.so"
    result = generate(source, *extras, intel_xml=intel_xml)
    assert (result.returncode, result.stderr) == (0, "")
    subprocess.run(["cc", *C_FLAGS, *flags, "-shared", "-fPIC", f"-I{ROOT}/src/intel/perf",
                    source, "-o", shared, "-lm"], check=True)
    library = c.CDLL(str(shared))
    rows = _array(library, RawPlatform, "oa_platforms")
    return {row.name.decode(): Platform(library, row)
            for row in rows[:c.c_uint.in_dll(library, "oa_platform_count").value]}


def _array(library, element, name):
    return c.pointer(element.in_dll(library, name))


class Platform:
    def __init__(self, library, row):
        self._row = row
        self._strings = c.addressof(c.c_char.in_dll(library, "oa_strings"))
        self._equations = _array(library, Equation, "oa_equations")
        self._writes = _array(library, Pair, "oa_register_writes")
        self._mux_configs = _array(library, Mux, "oa_mux_configs")
        self._members = _array(library, u16, "oa_group_members")
        self.counters = row.counters[:row.counter_count]
        self.sets = row.sets[:row.set_count]
        self.groups = row.groups[:row.group_count]
        self.registers = {each.first: each.second for each in row.registers[:row.register_count]}
        self.symbols = [self.string(counter.symbol) for counter in self.counters]
        self.set_symbols = [self.string(each.symbol) for each in self.sets]

    def string(self, offset):
        return c.string_at(self._strings + offset).decode()

    def counter(self, symbol):
        return self.counters[self.symbols.index(symbol)]

    def members(self, group):
        return self._members[group.first_member:group.first_member + group.member_count]

    def group(self, name):
        """The symbols of its members."""
        (group,) = [each for each in self.groups if self.string(each.name) == name]
        return [self.symbols[index] for index in self.members(group)]

    def supply(self, set_index, counter_index):
        return self._row.supply[set_index * len(self.counters) + counter_index]

    def equation_id(self, set_symbol, symbol):
        if set_symbol is None:
            return self.counter(symbol).without_set
        return self.supply(self.set_symbols.index(set_symbol), self.symbols.index(symbol))

    def suppliers(self, symbol):
        return [each for each in self.set_symbols if self.equation_id(each, symbol)]

    def equation(self, equation_id):
        assert equation_id
        return self._equations[equation_id]

    def inputs(self, device, totals):
        """Takes exact_metrics' totals, with registers by address."""
        packed = Totals()
        registers = dict(zip((0x91b8, 0x91c0), totals.get("perfcnt", ())))
        registers.update(totals.get("register", {}))
        for slot, address in enumerate(self.registers):
            packed.registers[slot] = registers.get(address, 0)
        for key, value in totals.items():
            if isinstance(value, int):
                setattr(packed, key, value)
            elif key not in ("perfcnt", "register"):
                getattr(packed, key)[:len(value)] = value
        return Variables(**dataclasses.asdict(device)), packed

    def run(self, equation_id, inputs, is_float=False):
        bits = self.equation(equation_id).evaluate(*inputs).bits
        return c.c_double.from_buffer(u64(bits)).value if is_float else bits

    def value(self, set_symbol, symbol, device, totals):
        return self.run(self.equation_id(set_symbol, symbol), self.inputs(device, totals),
                        self.counter(symbol).is_float)

    def holds(self, availability, device):
        return not availability or bool(self.run(availability, self.inputs(device, {})))

    def writes(self, run):
        return [(each.first, each.second)
                for each in self._writes[run.first:run.first + run.second]]

    def mux_writes(self, metric_set, device):
        configs = self._mux_configs[metric_set.first_mux:metric_set.first_mux
                                    + metric_set.mux_count]
        return next((self.writes(config.writes) for config in configs
                     if self.holds(config.availability, device)), None)


def rounded(exact):
    """What C must give: the same integer, or the nearest double."""
    if isinstance(exact, int):
        return exact
    # Not float(): Python divides short integers as doubles, which the x87 rounds twice. Long
    # ones it divides exactly.
    return (exact.numerator << 64) / (exact.denominator << 64)


def random_totals(generator):
    """Mixes zeros and small values with those of a second, a day and the full 64 bits."""
    widths = generator.choice([(0, 1, 3), (20, 30), (47, 53), (64,), (0, 8, 32, 47, 53, 64)])

    def numbers(count):
        return [generator.getrandbits(generator.choice(widths)) for _ in range(count)]

    ticks, clocks = numbers(2)
    return {"ticks": ticks, "clocks": clocks, "a": numbers(45), "b": numbers(8), "c": numbers(8),
            "pec": numbers(64), "perfcnt": numbers(2),
            "register": dict(zip(range(0x2310, 0x2358, 8), numbers(9)))}


def compare_sets(platform, expected_sets, device, totals):
    """Checks every member of every set's group. Returns how many there were."""
    inputs = platform.inputs(device, totals)
    compared = 0
    for set_index, expected_set in enumerate(expected_sets.values()):
        members = platform.members(platform.groups[set_index])
        assert [platform.symbols[index] for index in members] == list(expected_set.counters)
        for index, expected in zip(members, expected_set.counters.values()):
            counter = platform.counters[index]
            where = (expected_set.chipset, expected_set.symbol, expected.symbol)
            value = platform.run(platform.supply(set_index, index), inputs, counter.is_float)
            assert value == rounded(expected.value(totals, device)), where
            available = not counter.availability or platform.run(counter.availability, inputs)
            assert bool(available) == expected.is_available(device), where
            compared += 1
    return compared


def counter_xml(symbol, equation, **attributes):
    attributes = {"symbol_name": symbol, "name": symbol, "data_type": "uint64", "units": "events",
                  "equation": equation.replace("&", "&amp;").replace("<", "&lt;"), **attributes}
    return "<counter " + " ".join(f'{key}="{value}"' for key, value in attributes.items()
                                  if value is not None) + "/>"


BOOLEAN_LIST = '<register_config type="OA"><register address="0x2710" value="0"/></register_config>'


def set_xml(*lines, symbol="Mine", chipset="HSW", attributes="", registers=BOOLEAN_LIST):
    return "\n".join([f'<set symbol_name="{symbol}" chipset="{chipset}" {attributes}>', *lines,
                      registers, "</set>"])


def write_metrics(path, *lines):
    """The first of the lines is line 2 of the file."""
    path.write_text("\n".join(["<metrics>", *lines, "</metrics>"]), encoding="utf-8")
    return path
