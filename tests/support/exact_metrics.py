# SPDX-License-Identifier: MIT
"""Evaluates Intel's metric XML with Python fractions, as a judge for the generated code.

It shares no code and no data with the generator: the corrections are restated here from
docs/counters.md.

    sets = exact_metrics.load("hsw")                # by symbol, in the XML's order
    device = exact_metrics.DEVICES["hsw-gt2"]
    for counter in sets["RenderBasic"].offered(device):
        counter.name, counter.value({"ticks": 1000, "a": [...], "b": [...], "c": [...]}, device)

Totals have the keys ticks, clocks, a, b, c, perfcnt and pec; only those that an equation reads
are needed. A value is an int for a uint64 counter and a Fraction for a float one.
"""

import functools
import math
import operator
import re
from dataclasses import dataclass
from fractions import Fraction
from xml.etree import ElementTree

from support import places

INTEL_XML = places.MESA_SOURCE / "src/intel/perf"


@dataclass(frozen=True)
class Device:
    eu_count: int
    slice_count: int
    subslice_count: int
    slice_mask: int
    subslice_mask: int  # three bits for each slice; eight after Gen10
    threads_per_eu: int = 7
    timestamp_hz: int = 12_500_000
    max_gpu_hz: int = 1_200_000_000
    query_mode: int = 1
    revision: int = 0
    compute_engine_count: int = 0
    copy_engine_count: int = 0


DEVICES = {
    "hsw-gt1": Device(10, 1, 1, 0x1, 0x01),
    "hsw-gt2": Device(20, 1, 2, 0x1, 0x03),
    "hsw-gt3": Device(40, 2, 4, 0x3, 0x1b),
    "bdw-gt2": Device(24, 1, 3, 0x1, 0x07),
    "bdw-gt3": Device(48, 2, 6, 0x3, 0x3f),
    "chv": Device(16, 1, 2, 0x1, 0x03),
    "skl": Device(24, 1, 3, 0x1, 0x07, timestamp_hz=12_000_000, revision=6),
    "kbl": Device(24, 1, 3, 0x1, 0x07, timestamp_hz=12_000_000),
    "glk": Device(12, 1, 2, 0x1, 0x03, threads_per_eu=6, timestamp_hz=19_200_000),
    "icl": Device(64, 1, 8, 0x1, 0xff, timestamp_hz=12_000_000),
    "tgl": Device(96, 1, 6, 0x1, 0x3f, timestamp_hz=19_200_000),
    "adl": Device(96, 1, 6, 0x1, 0x3f, timestamp_hz=19_200_000),
}

# The platforms by generation, and the one whose XML each of the later devices takes.
GEN9 = ("sklgt2", "sklgt3", "sklgt4", "kblgt2", "kblgt3", "cflgt2", "cflgt3", "bxt", "glk")
GEN11 = ("icl", "ehl")
GEN12 = ("tglgt1", "tglgt2", "rkl", "adl")
PLATFORMS = ("hsw", "bdw", "chv", *GEN9, *GEN11, *GEN12)
_PLATFORM_OF = {"skl": "sklgt2", "kbl": "kblgt2", "tgl": "tglgt2"}

_DEVICE_FIELDS = {
    "eu_count": "$EuCoresTotalCount $VectorEngineTotalCount",
    "slice_count": "$EuSlicesTotalCount $SliceTotalCount",
    "subslice_count": "$EuSubslicesTotalCount $XeCoreTotalCount",
    "slice_mask": "$SliceMask",
    "subslice_mask": "$SubsliceMask $DualSubsliceMask $XeCoreMask",
    "threads_per_eu": "$EuThreadsCount $VectorEngineThreadsCount",
    "timestamp_hz": "$GpuTimestampFrequency",
    "max_gpu_hz": "$GpuMaxFrequency",
    "query_mode": "$QueryMode",
    "revision": "$SkuRevisionId",
    "compute_engine_count": "$ComputeEngineTotalCount",
    "copy_engine_count": "$CopyEngineTotalCount",
}
_FIELD_OF = {name: field for field, names in _DEVICE_FIELDS.items() for name in names.split()}


def _whole(number):
    return max(0, math.floor(number))


OPERATORS = {
    "FADD": operator.add,
    "FSUB": operator.sub,
    "FMUL": operator.mul,
    "FDIV": lambda a, b: Fraction(a) / b if b else 0,
    "FMIN": min,
    "FMAX": max,
    "UADD": lambda a, b: _whole(a + b),
    "USUB": lambda a, b: _whole(a - b),
    "UMUL": lambda a, b: _whole(a * b),
    "UDIV": lambda a, b: _whole(a) // _whole(b) if _whole(b) else 0,
    "UMIN": lambda a, b: _whole(min(a, b)),
    "UMAX": lambda a, b: _whole(max(a, b)),
    "UGT": lambda a, b: int(a > b),
    "UGTE": lambda a, b: int(a >= b),
    "ULT": lambda a, b: int(a < b),
    "ULTE": lambda a, b: int(a <= b),
    "==": lambda a, b: int(a == b),
    "&&": lambda a, b: int(a != 0 and b != 0),
    "AND": lambda a, b: _whole(a) & _whole(b),
    "OR": lambda a, b: _whole(a) | _whole(b),
    "<<": lambda a, b: _whole(a) << _whole(b),
    ">>": lambda a, b: _whole(a) >> _whole(b),
}


def _total(totals, bank, index):
    single = {"GPU_TIME": "ticks", "GPU_CLOCK": "clocks"}
    return totals[single[bank]] if bank in single else totals[bank.lower()][index]


def evaluate(rpn, totals, device, counters=None):
    """The exact value of an equation, before any clamping to a counter's type."""
    stack = []
    for token in rpn.split():
        if token == "READ":
            stack[-2:] = [_total(totals, *stack[-2:])]
        elif token in OPERATORS:
            stack[-2:] = [OPERATORS[token](*stack[-2:])]
        elif token in _FIELD_OF:
            stack.append(getattr(device, _FIELD_OF[token]))
        elif flag := re.fullmatch(r"\$GtSlice(\d)(?:XeCore(\d))?", token):
            stack.append((device.subslice_mask >> 8 * int(flag[1]) + int(flag[2]) if flag[2]
                          else device.slice_mask >> int(flag[1])) & 1)
        elif token.startswith("$"):
            stack.append(counters[token[1:]].value(totals, device))
        elif token[0].isdigit():
            stack.append(Fraction(token) if "." in token else int(token, 0))
        else:
            stack.append({"true": 1, "false": 0}.get(token, token))
    (result,) = stack
    return result


def as_result(number, data_type, units):
    if units == "percent":
        number = min(max(number, 0), 100)
    return Fraction(number) if data_type == "float" else min(_whole(number), 2**64 - 1)


class Counter:
    def __init__(self, attributes, siblings):
        self.symbol = attributes["symbol_name"]
        self.name = attributes["name"]
        self.description = attributes.get("description", "")
        self.data_type = attributes["data_type"]
        self.units = attributes["units"]
        self.semantic = attributes.get("semantic_type", "event")
        self.equation = attributes["equation"]
        self.max_equation = attributes.get("max_equation")
        self.availability = attributes.get("availability", "true")
        self._siblings = siblings

    def is_available(self, device):
        return evaluate(self.availability, {}, device) != 0

    def value(self, totals, device):
        exact = evaluate(self.equation, totals, device, self._siblings)
        return as_result(exact, self.data_type, self.units)

    def maximum(self, device):
        """The bound that is known before measuring, or None."""
        if self.units == "percent":
            return 100
        if self.max_equation is None or "$GpuCoreClocks" in self.max_equation:
            return None
        return evaluate(self.max_equation, {}, device)


def _corrected(chipset, set_symbol, attributes):
    """The attributes as the driver offers them, or None for a counter that it leaves out."""
    result = dict(attributes)
    symbol = result["symbol_name"]
    if chipset == "HSW":
        if "PERFCNT" in result["equation"]:
            return None
        if symbol == "GpuClocks":
            result["symbol_name"] = "GpuCoreClocks"
        if symbol.endswith("EuActivePerThread"):
            del result["max_equation"]
        if second_slice := re.fullmatch(r"Sampler([23])L2CacheMisses", symbol):
            result["availability"] = f"$SubsliceMask {2 << int(second_slice[1])} AND"
    if symbol == "EuAvgIpcRate":
        result.pop("max_equation", None)
    if chipset in ("BDW", "CHV") and symbol.startswith("NonSamplerShader1"):
        result["name"] = result["name"].replace("(s0.", "(s1.")
    if chipset == "BDW" and (size := re.fullmatch(r"EuHdc0Writes(96B|192B|128BSimd16)", symbol)):
        result["name"] = "EU to Data Port 0 Writes " + size[1].replace("Simd", " SIMD")
    if (chipset in ("SKLGT3", "SKLGT4", "KBLGT3", "CFLGT3") and set_symbol == "ComputeExtra"
            and symbol.startswith("Fpu1Active")):
        return None
    return result


def _writes(config):
    return [(int(each.get("address"), 0), int(each.get("value"), 0)) for each in config]


class MetricSet:
    def __init__(self, element):
        self.chipset = element.get("chipset").lower()
        self.symbol = element.get("symbol_name")
        self.name = element.get("name")
        self.guid = element.get("hw_config_guid")
        self.counters = {}
        for child in element.findall("counter"):
            if attributes := _corrected(element.get("chipset"), self.symbol, child.attrib):
                self.counters[attributes["symbol_name"]] = Counter(attributes, self.counters)
        self._mux_configs = element.findall("register_config[@type='NOA']")
        self.boolean_writes = _writes(element.findall("register_config[@type='OA']/register"))
        self.flex_writes = _writes(element.findall("register_config[@type='FLEX']/register"))

    def offered(self, device):
        """The members of the set's group on this device, in order."""
        return [counter for counter in self.counters.values() if counter.is_available(device)]

    def mux_writes(self, device):
        """The (address, value) list of the mux configuration that wins; None if none fits."""
        if not self._mux_configs:
            return []
        fitting = [config for config in self._mux_configs
                   if evaluate(config.get("availability", "true"), {}, device)]
        if not fitting:
            return None
        return _writes(min(fitting, key=lambda config: float(config.get("priority", "inf"))))


def load_file(path):
    return {each.get("symbol_name"): MetricSet(each)
            for each in ElementTree.parse(path).getroot().findall("set")}


@functools.cache
def load(platform):
    """The sets of Mesa's oa-PLATFORM.xml by symbol, with the corrections applied.

    A key of DEVICES such as "skl" stands for its platform.
    """
    return load_file(INTEL_XML / f"oa-{_PLATFORM_OF.get(platform, platform)}.xml")
