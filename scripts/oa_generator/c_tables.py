# SPDX-License-Identifier: MIT
"""Writes the C file that describes each GPU's counters and has the functions that compute them.

Identical strings, functions and lists are stored only once.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from . import limits
from .c_functions import function_body
from .errors import Place
from .platforms import OfferedCounter, OfferedSet, Platform
from .supply import Formula

_UNIT_KINDS = ("percent", "bytes", "hz", "ns", "us")

Item = TypeVar("Item", bound=Hashable)


class _Runs(Generic[Item]):
    """Packs many lists ("runs") into one C array, and stores identical lists only once."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self._starts: dict[tuple[Item, ...], int] = {}

    def start_of(self, run: Sequence[Item]) -> int:
        key = tuple(run)
        if key not in self._starts:
            self._starts[key] = len(self.items)
            self.items += run
        return self._starts[key]


def _c_string(data: bytes) -> str:
    # Use octal escapes, which end after three digits; a hex escape would swallow any digits that
    # follow it. Escape "?" too, so that it cannot start a trigraph.
    return '"' + "".join(chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}"
                         for byte in data) + '"'


def _row(*fields: object) -> str:
    return "{" + ", ".join(map(str, fields)) + "}"


def _array(declaration: str, rows: Iterable[object], per_line: int = 1) -> str:
    cells = [f"{row}," for row in rows]
    lines = ("   " + " ".join(cells[i:i + per_line]) + "\n" for i in range(0, len(cells), per_line))
    return f"{declaration} = {{\n{''.join(lines)}}};\n"


def _check_index(place: Place, index: int, what: str) -> int:
    if index >= limits.TABLE_ENTRIES:
        raise place.error(f"more than the limit of {limits.TABLE_ENTRIES} {what}")
    return index


class _Writer:
    def __init__(self) -> None:
        self.strings = {b"\0": 0}
        self.strings_B = 1
        self.functions: dict[str, int] = {}
        self.equations = {"{0}": 0}
        self.writes = _Runs[tuple[int, int]]()
        self.mux_configs = _Runs[str]()
        self.members = _Runs[int]()
        self.platform_arrays: list[str] = []
        self._compiled: dict[Formula, int] = {}

    def string(self, text: str) -> int:
        data = text.encode() + b"\0"
        if data not in self.strings:
            self.strings[data] = self.strings_B
            self.strings_B += len(data)
        return self.strings[data]

    def equation(self, formula: Formula | None) -> int:
        if formula is None:
            return 0
        if formula not in self._compiled:
            body, register_mask, input_mask = function_body(formula)
            function = self.functions.setdefault(body, len(self.functions))
            row = _row(f"evaluate_{function}", hex(register_mask), self.string(formula.text),
                       hex(input_mask))
            index = self.equations.setdefault(row, len(self.equations))
            self._compiled[formula] = _check_index(formula.place, index, "equations")
        return self._compiled[formula]

    def write_list(self, writes: Sequence[tuple[int, int]]) -> str:
        return _row(self.writes.start_of(writes) if writes else 0, len(writes))

    def counter(self, counter: OfferedCounter) -> str:
        definition = counter.definition
        unit_kind = definition.units if definition.units in _UNIT_KINDS else "other"
        return _row(*map(self.string, (definition.name, definition.symbol,
                                       definition.description, definition.units)),
                    *map(self.equation, (counter.availability, counter.maximum,
                                         counter.without_set)),
                    f"OA_TYPE_{definition.data_type.upper()}",
                    f"OA_SEMANTIC_{definition.semantic.upper()}",
                    f"OA_UNIT_{unit_kind.upper()}", str(counter.additive).lower())

    def metric_set(self, metric_set: OfferedSet) -> str:
        definition = metric_set.definition
        configs = [_row(self.equation(availability), self.write_list(mux.writes))
                   for availability, mux in zip(metric_set.mux_availability,
                                                definition.mux_configs)]
        first_mux = self.mux_configs.start_of(configs)
        _check_index(definition.place, first_mux + len(configs) - 1, "NOA lists")
        return _row(*map(self.string, (definition.name, definition.symbol, definition.guid)),
                    first_mux, len(configs), self.write_list(definition.boolean_writes),
                    self.write_list(definition.flex_writes))

    def supply_cells(self, platform: Platform) -> list[str]:
        cells = []
        following = 0
        for set_index, metric_set in enumerate(platform.sets):
            for counter_index, formula in sorted(metric_set.supply.items()):
                cell = set_index * len(platform.counters) + counter_index
                designator = "" if cell == following else f"[{cell}] = "
                cells.append(f"{designator}{self.equation(formula)}")
                following = cell + 1
        return cells

    def platform(self, platform: Platform) -> str:
        name = platform.hardware.name
        registers = platform.hardware.register_bits
        _check_index(platform.counters[-1].definition.place, len(platform.counters) - 1, "counters")
        if platform.sets:
            _check_index(platform.sets[-1].definition.place, len(platform.groups) - 1, "groups")

        def array(c_type: str, suffix: str, rows: Sequence[str], size: int | str = "",
                  per_line: int = 1) -> str:
            if not rows:
                return "0"
            self.platform_arrays.append(
                _array(f"static const {c_type} {name}_{suffix}[{size}]", rows, per_line))
            return f"{name}_{suffix}"

        groups = [_row(self.string(group.name), self.members.start_of(group.members),
                       len(group.members), f"OA_GROUP_{group.kind.upper()}")
                  for group in platform.groups]
        return _row(
            _c_string(name.encode()),
            array("struct oa_counter", "counters", list(map(self.counter, platform.counters))),
            array("struct oa_set", "sets", list(map(self.metric_set, platform.sets))),
            array("struct oa_group", "groups", groups),
            array("struct oa_register", "registers",
                  [_row(hex(address), bits) for address, bits in registers.items()], per_line=4),
            array("oa_equation_id", "supply", self.supply_cells(platform),
                  len(platform.sets) * len(platform.counters), per_line=12),
            len(platform.counters), len(platform.sets), len(groups), len(registers))


def write_tables(platforms: list[Platform]) -> str:
    writer = _Writer()
    platform_rows = [writer.platform(platform) for platform in platforms]
    has_later = any(platform.hardware.is_later for platform in platforms)
    # C does not allow empty arrays, so give each a dummy element if it has none.
    writes = writer.writes.items or [(0, 0)]
    mux_configs = writer.mux_configs.items or ["{0}"]
    return "\n".join([
        "/* Written by gen_metrics.py. Edit the XML, not this file. */\n",
        *(["#define OA_LATER_PLATFORMS"] if has_later else []),
        '#include "metrics/oa_exact.h"\n#include "metrics/oa_tables.h"\n',
        "#define EQUATION(name) \\\n"
        "   static union oa_value name(OA_UNUSED const struct oa_variables *v, \\\n"
        "                              OA_UNUSED const struct oa_totals *t)\n",
        *(f"EQUATION(evaluate_{index})\n{{\n{body}}}\n"
          for body, index in writer.functions.items()),
        _array("const struct oa_equation oa_equations[]", writer.equations),
        "const char oa_strings[] =\n"
        + "\n".join(f"   {_c_string(data)}" for data in writer.strings) + ";\n",
        _array("const struct oa_register_write oa_register_writes[]",
               (_row(hex(address), hex(value)) for address, value in writes), per_line=4),
        _array("const struct oa_mux_config oa_mux_configs[]", mux_configs),
        _array("const uint16_t oa_group_members[]", writer.members.items, per_line=16),
        *writer.platform_arrays,
        _array("const struct oa_platform oa_platforms[]", platform_rows),
        f"const unsigned oa_platform_count = {len(platforms)};\n",
    ])
