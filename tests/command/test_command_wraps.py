# SPDX-License-Identifier: MIT
"""No counter can wrap within the span that the core takes as safe, by the bounds in Intel's XML."""

import collections
import re

import pytest
from support import exact_metrics, sim_log
from support.command import environment, run_json

# A simulated device, and the XML files for GPUs of its generation and size.
PLATFORMS_OF = {
    "hsw-gt1": ["hsw"], "hsw-gt3": ["hsw"], "bdw-gt2": ["bdw"], "bdw-gt3": ["bdw"], "chv": ["chv"],
    "skl": ["sklgt2"], "skl-gt3": ["sklgt3", "kblgt3", "cflgt3"], "skl-gt4": ["sklgt4"],
    "kbl": ["kblgt2"], "cfl": ["cflgt2"], "bxt": ["bxt"], "glk": ["glk"], "icl": ["icl"],
    "ehl": ["ehl"], "tgl-gt1": ["tglgt1"], "tgl": ["tglgt2"], "rkl": ["rkl"], "adl": ["adl"],
}
BEYOND_ANY_BOUND = 2**55
BYTES_PER_MESSAGE = 64


def slots_of(counter, siblings):
    """The (bank, index) of each raw counter that it reads, also through other counters."""
    slots = {(bank.lower(), int(index))
             for bank, index in re.findall(r"\b([ABC]) +(\d+) +READ", counter.equation)}
    for symbol in re.findall(r"\$(\w+)", counter.equation):
        if symbol in siblings:
            slots |= slots_of(siblings[symbol], siblings)
    return slots


def wraps_within_bound(metric_set, gpu, span_ns):
    """For each slot that a max_equation bounds: whether it could go all the way round."""
    counters = metric_set.counters
    clock_slots = slots_of(counters["GpuCoreClocks"], counters)
    clocks = span_ns * gpu.max_gpu_hz // 10**9

    def reaches_its_bound(counter, slot, count):
        totals = {"ticks": span_ns * gpu.timestamp_hz // 10**9, "clocks": clocks,
                  **{bank: collections.defaultdict(int) for bank in ("a", "b", "c", "perfcnt")}}
        for (bank, index), value in [*((each, clocks) for each in clock_slots), (slot, count)]:
            totals[bank][index] = value
        value, bound = (exact_metrics.evaluate(rpn, totals, gpu, counters)
                        for rpn in (counter.equation, counter.max_equation))
        # Gen11's TypedAtomics counts messages, yet has the bound of the byte counters beside it.
        return value * (BYTES_PER_MESSAGE if counter.symbol == "TypedAtomics" else 1) >= bound

    for counter in counters.values():
        for slot in slots_of(counter, counters) - clock_slots if counter.max_equation else ():
            bank, index = slot
            bits = 40 if metric_set.chipset != "hsw" and bank == "a" and index < 32 else 32
            # A divisor, or a term that is subtracted, has no bound.
            if reaches_its_bound(counter, slot, BEYOND_ANY_BOUND):
                yield (f"{metric_set.chipset} {metric_set.symbol} {counter.symbol} {bank}{index}",
                       not reaches_its_bound(counter, slot, 2**bits))


def test_every_xml_file_is_checked():
    assert set().union(*PLATFORMS_OF.values()) == set(exact_metrics.PLATFORMS)


@pytest.mark.parametrize("device", PLATFORMS_OF)
def test_no_counter_at_its_maximum_wraps_within_the_safe_span(device, tmp_path):
    info = run_json(device, "info", env=environment(CROCUS_SIM_LOG=tmp_path / "log"))
    gpu, span_ns = sim_log.Log(tmp_path / "log").device, info["safe_span_ns"]
    sets = [each for platform in PLATFORMS_OF[device]
            for each in exact_metrics.load(platform).values()]

    def wrapping(span_ns):
        return (name for each in sets for name, wraps in wraps_within_bound(each, gpu, span_ns)
                if wraps)

    assert 0 < span_ns * gpu.max_gpu_hz < 2**32 * 10**9
    assert list(wrapping(span_ns)) == []
    # The check can fail, and the span is not needlessly short. From Gen8 it is set by A33, which
    # is allowed four times the rate of the fastest counter that Intel bounds.
    assert any(wrapping((4 if device.startswith("hsw") else 8) * span_ns))
