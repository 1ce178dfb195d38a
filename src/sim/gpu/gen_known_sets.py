#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Write the simulator's C table of Intel's metric sets.

Usage: gen_known_sets.py OUTPUT.c XML...

A metric set programs multiplexer (mux) registers that choose what the GPU's configurable counters
(groups B and C) count, and Intel does not publish what their values mean. So the simulator
recognises a set by its register lists, and guesses each counter's meaning from the name of the
first metric (a named value, such as SamplerBusy, that the XML computes from the counters) whose
equation reads it. RULES maps those names to the quantities that the simulator models.
"""

import re
import sys
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# These rules guess what a hardware counter counts from the name of a value that Intel's XML
# computes from it, such as SamplerBusy. Each has a pattern for that name, the simulated quantity to
# count (enum signal in model.h), and the counts per unit of that quantity. The first match wins.
RULES = [
    (r"Gpu(Core)?Clocks", "CLOCK", 1),
    (r"Vdbox|Vebox|Blitter|VME|(Hs|Ds|Gs|So)(Bottleneck|Stall)|GtiSo|GtiRs|Stc|Msc", "NONE", 1),
    (r"RenderBusy|AnyRingBusy", "BUSY", 1),
    (r"Sampler\d*Bottleneck", "SAMPLER_LIMITS", 1),
    (r"Sampler\d*(Busy|Input|Output)", "SAMPLER_BUSY", 1),
    (r"Sampler\dTexels", "SAMPLES", 1 / 8),
    (r"SamplerL1Misses", "SAMPLER_LINES", 1 / 8),
    (r"L3SamplerThroughput", "SAMPLER_LINES", 1 / 2),
    (r"SamplerL2", "SAMPLER_LINES", 1),
    (r"SamplesBlended", "WRITTEN", 1 / 16),
    (r"VfBottleneck", "FETCH_BUSY", 0.9),
    (r"VsBottleneck|NonPSThread", "VERTEX_BUSY", 0.9),
    (r"(Cl|Sf)(Bottleneck|Stall)|PolyData", "SETUP_BUSY", 0.5),
    (r"PSThread|ThreadHeader|PSOutput", "PIXEL_BUSY", 0.5),
    (r"Bottleneck|Rasterizer|Pixel", "BACKEND_BUSY", 0.5),
    (r"Stall|QueueFull", "MEMORY_BUSY", 0.25),
    (r"Bank\dActive", "MEMORY_BUSY", 0.6),
    (r"Fpu1ActiveAdjusted", "BUSY", 0.001),
    (r"GtiCmdStreamer", "COMMAND_LINES", 1),
    (r"GtiVf", "VERTEX_LINES", 1),
    (r"GtiDepth", "DEPTH_LINES", 1),
    (r"GtiHi|GtiRcz", "DEPTH_LINES", 1 / 4),
    (r"GtiRccMemoryReads", "COLOR_LINES", 1 / 64),
    (r"GtiRcc", "COLOR_LINES", 1),
    (r"GtiL3(Bank\d)?Writes", "DATA_MESSAGES", 1 / 16),
    (r"GtiL3Bank", "L3_MISSES", 1 / 4),
    (r"GtiL3|L3Misses", "L3_MISSES", 1),
    (r"GtiRead|MemoryReads|LlcRead", "READ_LINES", 1),
    (r"GtiWrite|MemoryWrites|LlcWr", "WRITE_LINES", 1),
    (r"GtiRing|LlcAccesses", "MEMORY_LINES", 1),
    (r"LlcHits", "MEMORY_LINES", 0.6),
    (r"L3Accesses|L3Bank", "L3_LOOKUPS", 1 / 2),
    (r"Atomics", "DATA_MESSAGES", 1 / 64),
    (r"yped|Slm|Hdc", "DATA_MESSAGES", 1 / 4),
    (r"", "BUSY", 1 / 4),
]
FIRST_WIRE = {"B": 0, "C": 8, "PERFCNT": 16}


def wires(metric_set: Element) -> dict[int, str]:
    """Guess what each configurable hardware counter counts under one of Intel's metric sets.

    `metric_set` is the XML element of one configuration of the counter hardware. Each of its
    <counter> children is a named value, such as SamplerBusy, with an equation that reads hardware
    counters. The guess for a hardware counter comes from looking up, in RULES, the name of the
    first such value that reads it. Each guess is returned as a C initializer of struct wire, keyed
    by the hardware counter's index in known_set::wires.
    """
    found: dict[int, str] = {}
    for counter in metric_set.iter("counter"):
        equation = " ".join(counter.attrib["equation"].split())
        reads = re.findall(r"\b(B|C|PERFCNT) (\d+) READ", equation)
        signal, weight = next(
            rule[1:] for rule in RULES if re.search(rule[0], counter.attrib["symbol_name"])
        )
        if "READ 128 UMUL" in equation:
            weight /= 2
        per_slice = int("$EuSlicesTotalCount" in equation)

        for order, (bank, index) in enumerate(reads):
            position = FIRST_WIRE[bank] + int(index)
            if "USUB" in equation:
                share = 1 / (order + 1)
            elif counter.attrib["units"] == "percent":
                share = 1
            else:
                share = 1 / len(reads)
            # Scale each counter slightly differently, so that no two have the same value and a test
            # notices if a driver reads the wrong one.
            share *= 1 - position / 400
            found.setdefault(position, f"{{SIGNAL_{signal}, {weight * share:.6f}f, {per_slice}}}")
    return found


def register_list(config: Element | None) -> str:
    if config is None or len(config) == 0:
        return "{NULL, 0}"
    pairs = ", ".join(f"{each.attrib['address']}, {each.attrib['value']}" for each in config)
    return f"{{(const uint32_t[]){{{pairs}}}, {len(config)}}}"


def revisions(config: Element) -> tuple[int, int]:
    """Return the first and last chip revision that a register list applies to.

    They come from the list's `availability` attribute.
    """
    tests = re.findall(r"\$SkuRevisionId (\w+) (UGTE|ULT)", config.get("availability", ""))
    bounds = {operator: int(number, 0) for number, operator in tests}
    return bounds.get("UGTE", 0), bounds.get("ULT", 256) - 1


def mux_lists(metric_set: Element) -> list[str]:
    """Return C initializers for a metric set's lists of multiplexer register values.

    The multiplexers choose what the counters count. A set can have several alternative lists, for
    different chip revisions, and the result is sorted by their `priority` attribute.
    """
    configs = metric_set.findall("register_config[@type='NOA']") or [Element("register_config")]
    return [
        "{{{}, {}, {}}}".format(register_list(config), *revisions(config))
        for config in sorted(configs, key=lambda each: int(each.get("priority", "0")))
    ]


def set_initializer(metric_set: Element) -> str:
    muxes = mux_lists(metric_set)
    boolean = register_list(metric_set.find("register_config[@type='OA']"))
    flex = register_list(metric_set.find("register_config[@type='FLEX']"))
    wiring = ", ".join(f"[{at}] = {wire}" for at, wire in sorted(wires(metric_set).items()))
    return (
        f'{{"{metric_set.attrib["symbol_name"]}", "{metric_set.attrib["hw_config_guid"]}",\n'
        f" (const struct known_mux[]){{{', '.join(muxes)}}}, {len(muxes)},\n"
        f" {boolean},\n {flex},\n {{{wiring or '{0}'}}}}},\n"
    )


def main() -> None:
    output, *sources = sys.argv[1:]
    text = '#include "gpu/wiring.h"\n\nconst struct known_chipset known_chipsets[] = {\n'
    for source in sources:
        sets = ElementTree.parse(source).findall("set")
        text += f'{{"{sets[0].attrib["chipset"]}", (const struct known_set[]){{\n'
        text += "".join(map(set_initializer, sets))
        text += f"}}, {len(sets)}}},\n"
    Path(output).write_text(text + "{0}};\n", encoding="ascii")


if __name__ == "__main__":
    main()
