# SPDX-License-Identifier: MIT
"""Describes each platform (GPU model), as read from platforms.xml.

That covers the counters and registers that can be read on it, and the registers that the kernel
lets a counter configuration write.
"""

import re
from dataclasses import dataclass, field

from . import integers, limits
from .errors import EquationError, Place, quote
from .rationals import Value
from .rpn import Read
from .xml_tree import Element

MAX_A_COUNTERS = 45
PERFCNT_ADDRESSES = (0x91b8, 0x91c0)
REGISTER_LISTS = ("NOA", "OA", "FLEX")

_REPORT_BANKS = ("A", "B", "C", "PEC")
_SINGLE_TOTALS = {"GPU_TIME": "ticks", "GPU_CLOCK": "clocks", "WALL_TIME": "wall_ticks",
                  "SPANS": "spans", "STATUS": "status"}

# The generated tables give each equation a mask of flags, which tells the driver which groups of
# hardware counters the equation reads. _INPUTS has the flag for each group, and the values must
# match enum oa_input in oa_tables.h. From Gen8, the counters of group A from number 32 up are only
# 32 bits wide. They overflow sooner than the rest, so they have flags of their own: _INPUT_A33 for
# A33, which can rise fastest, and _INPUT_NARROW_A for the others.
_INPUTS = {"GPU_TIME": 1, "GPU_CLOCK": 2, "A": 4, "B": 16, "C": 16, "PERFCNT": 32}
_INPUT_NARROW_A = 8
_INPUT_A33 = 64
_FIRST_NARROW_A = 32

_VARIABLES = {
    "EuCoresTotalCount": "eu_count",
    "EuSlicesTotalCount": "slice_count",
    "EuSubslicesTotalCount": "subslice_count",
    "EuThreadsCount": "threads_per_eu",
    "SliceMask": "slice_mask",
    "SubsliceMask": "subslice_mask",
    "DualSubsliceMask": "subslice_mask",
    "SkuRevisionId": "revision",
    "GpuTimestampFrequency": "timestamp_hz",
    "GpuMaxFrequency": "max_gpu_hz",
    "QueryMode": "query_mode",
}
_LATER_VARIABLES = {
    **_VARIABLES,
    "VectorEngineTotalCount": "eu_count",
    "VectorEngineThreadsCount": "threads_per_eu",
    "SliceTotalCount": "slice_count",
    "XeCoreTotalCount": "subslice_count",
    "XeCoreMask": "subslice_mask",
    "ComputeEngineTotalCount": "compute_engine_count",
    "CopyEngineTotalCount": "copy_engine_count",
}


@dataclass
class Hardware:
    name: str
    bank_sizes: dict[str, int]
    # True for a GPU that Intel's XML has but that is not among the supported GPUs in our
    # platforms.xml, usually because it is newer. Its equations are compiled, but its counter names
    # and registers are not checked.
    is_later: bool = False
    # The GPU's family, such as "gen9". XML that applies to all GPUs of a family can give this name
    # in its chipset attribute.
    family: str = ""
    register_bits: dict[int, int] = field(default_factory=dict)
    writable: dict[str, list[range]] = field(default_factory=dict)
    # Some of the hardware counters A0, A1, ... count an event that a field in a register selects.
    # This maps the number of each such counter to the address of that register and the position of
    # the field's lowest bit.
    flex_selectors: dict[int, tuple[int, int]] = field(default_factory=dict)

    @property
    def has_oa_unit(self) -> bool:
        return "A" in self.bank_sizes

    def is_among(self, chipsets: tuple[str, ...]) -> bool:
        """Whether the names from an XML chipset attribute include this GPU model or its family.

        An empty attribute matches every model.
        """
        return not chipsets or self.name in chipsets or self.family in chipsets

    def is_programmed(self, read: Read) -> bool:
        """Whether the hardware counter is configurable, so that it has no fixed meaning."""
        return read.bank in ("B", "C", "PEC", "PERFCNT") or self.is_flexible(read)

    def is_flexible(self, read: Read) -> bool:
        return read.bank == "A" and read.index in self.flex_selectors

    def needs_set(self, read: Read) -> bool:
        return read.bank in (*_REPORT_BANKS, "GPU_CLOCK", "PERFCNT")

    def can_read(self, read: Read) -> bool:
        if read.bank == "REGISTER":
            return read.index in self.register_bits and read.index not in PERFCNT_ADDRESSES
        return read.index < self.bank_sizes.get(read.bank, 0)

    def total(self, read: Read) -> Value:
        if not self.can_read(read):
            raise EquationError(f"{self.name} has no '{read}'")
        register_mask = 0
        if read.bank in _SINGLE_TOTALS:
            expression = f"t->{_SINGLE_TOTALS[read.bank]}"
        elif read.bank in _REPORT_BANKS:
            expression = f"t->{read.bank.lower()}[{read.index}]"
        else:
            address = PERFCNT_ADDRESSES[read.index] if read.bank == "PERFCNT" else read.index
            slot = list(self.register_bits).index(address)
            expression = f"t->registers[{slot}]"
            register_mask = 1 << slot
        return Value(integers.c_input(expression, 64, register_mask, self._input_mask(read)),
                     degree=1)

    def _input_mask(self, read: Read) -> int:
        if read.bank == "A" and read.index >= _FIRST_NARROW_A and self.bank_sizes["GPU_CLOCK"]:
            return _INPUT_A33 if read.index == 33 else _INPUT_NARROW_A
        return _INPUTS.get(read.bank, 0)

    def variable(self, name: str) -> Value | None:
        member = (_LATER_VARIABLES if self.is_later else _VARIABLES).get(name)
        if member is None:
            return _unit_flag(name) if self.is_later else None
        if member.endswith(("_mask", "_hz")):
            return Value(integers.c_input(f"v->{member}"))
        # The generator assumes that this property of the GPU fits into 32 bits when it chooses the
        # C types for an equation's intermediate values. The cast in the generated C code enforces
        # that, so those types cannot overflow whatever the struct member holds.
        return Value(integers.c_input(f"(uint64_t)(uint32_t)v->{member}", bits=32))


def _unit_flag(name: str) -> Value | None:
    match = re.fullmatch(r"GtSlice([0-7])(?:XeCore([0-7]))?", name)
    if not match:
        return None
    if match[2]:
        mask, bit = "subslice_mask", 8 * int(match[1]) + int(match[2])
    else:
        mask, bit = "slice_mask", int(match[1])
    return Value(integers.c_input(f"(v->{mask} >> {bit} & 1)", bits=1))


def later_hardware(name: str) -> Hardware:
    sizes = {"A": MAX_A_COUNTERS, "B": 8, "C": 8, "PEC": 64, "PERFCNT": 2,
             "GPU_TIME": 1, "GPU_CLOCK": 1}
    return Hardware(name, sizes, is_later=True, register_bits=dict.fromkeys(PERFCNT_ADDRESSES, 44))


def read_hardware(root: Element) -> dict[str, Hardware]:
    root.allow((), ("platform", "counter_register", "writable", "flex_register"))
    platforms = {}
    for element in root.all("platform"):
        element.allow(("chipset", "family", "a_counters", "clock"))
        sizes = {"GPU_TIME": 1, "WALL_TIME": 1, "SPANS": 1, "STATUS": 1,
                 "GPU_CLOCK": int(element.flag("clock"))}
        if a_counters := element.uint32("a_counters", "0"):
            if a_counters > MAX_A_COUNTERS:
                raise element.place.error(f"oa_totals holds only {MAX_A_COUNTERS} A counters")
            sizes.update(A=a_counters, B=8, C=8)
        for name in element.chipsets():
            platforms[name] = Hardware(name, dict(sizes), family=element.text("family", "").lower())

    for element in root.children:
        check_chipsets(platforms, element.place, element.chipsets())
        for hardware in platforms.values():
            if hardware.is_among(element.chipsets()):
                _add_fact(hardware, element)
    return platforms


def check_chipsets(platforms: dict[str, Hardware], place: Place, chipsets: tuple[str, ...]) -> None:
    known = {**dict.fromkeys(platforms),
             **dict.fromkeys(each.family for each in platforms.values() if each.family)}
    for chipset in chipsets:
        if chipset not in known:
            raise place.error(f"chipset {quote(chipset.upper())} is not one of "
                              + ", ".join(known).upper())


def _add_fact(hardware: Hardware, element: Element) -> None:
    if element.tag == "counter_register":
        element.allow(("chipset", "name", "address", "bits"))
        hardware.register_bits[element.uint32("address")] = element.uint32("bits", "64")
        if len(hardware.register_bits) > limits.PLATFORM_REGISTERS:
            raise element.place.error(f"more than {limits.PLATFORM_REGISTERS} counter registers")
        if all(address in hardware.register_bits for address in PERFCNT_ADDRESSES):
            hardware.bank_sizes["PERFCNT"] = len(PERFCNT_ADDRESSES)
    elif element.tag == "writable":
        element.allow(("chipset", "type", "first", "last"))
        last = element.uint32("last", element.text("first"))
        hardware.writable.setdefault(element.choice("type", REGISTER_LISTS), []).append(
            range(element.uint32("first"), last + 1, 4))
    elif element.tag == "flex_register":
        element.allow(("chipset", "address", "first_counter"))
        address, counter = element.uint32("address"), element.uint32("first_counter")
        hardware.writable.setdefault("FLEX", []).append(range(address, address + 1))
        hardware.flex_selectors.update({counter: (address, 0), counter + 1: (address, 12)})
