# SPDX-License-Identifier: MIT
"""Debian's iris on the simulated device: what it reports agrees with the log."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from sim.raw_i915 import library_path
from support import exact_metrics, places

PROGRAM = Path(__file__).with_name("gl_program.py")
PIXELS = 320 * 200


def run_iris(tmp_path, device, version, options="", sets=()):
    """Return the program's result and the log."""
    folder, log = places.libdir(version), tmp_path / "log"
    environment = {
        "PATH": os.environ["PATH"],
        "LD_PRELOAD": str(library_path()),
        "LD_LIBRARY_PATH": str(folder),
        "LIBGL_DRIVERS_PATH": str(folder / "dri"),
        "MESA_SHADER_CACHE_DISABLE": "true",
        "CROCUS_SIM_DEVICE": device,
        "CROCUS_SIM_OPTIONS": f"fatal=1,{options}",
        "CROCUS_SIM_LOG": str(log),
    }
    run = subprocess.run([sys.executable, PROGRAM, *sets], env=environment, capture_output=True,
                         text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout), [json.loads(line) for line in log.read_text().splitlines()]


def events(log, kind):
    return [event for event in log if event["event"] == kind]


@pytest.mark.parametrize(
    "device, renderer",
    [("bdw", "BDW GT2"), ("skl", "SKL GT2"), ("skl-gt4", "SKL GT4"), ("kbl", "KBL GT2"),
     ("bxt", "APL 3"), ("glk", "GLK 2"), ("icl", "ICL GT2"), ("ehl", "JSL"), ("tgl", "TGL GT2"),
     ("rkl", "RKL GT1"), ("adl", "ADL GT2"), ("rpl", "RPL-P")],
)
def test_iris_draws_and_dispatches(tmp_path, device, renderer):
    result, log = run_iris(tmp_path, device, places.STOCK, "draw_time=3ms,rival=1ms")
    assert renderer in result["renderer"]
    assert (result["vertices"], result["fragments"], result["invocations"]) == (6, PIXELS, 100)
    assert bool(events(log, "preempt")) == (device != "bdw")

    # With every engine that it asks for, iris keeps its batches in one context.
    draw, dispatch = events(log, "draw")[0], events(log, "dispatch")[0]
    assert (draw["ctx"], draw["slot"], dispatch["slot"]) == (dispatch["ctx"], 0, 1)
    assert draw["a"][28] > 0 and dispatch["a"][32] > 0, "the shaders' messages were not found"
    assert any(0 < blit["a"][21] <= PIXELS / 4 for blit in events(log, "blit"))


def described(gpu):
    return exact_metrics.Device(
        gpu["eus"], gpu["slices"], gpu["subslices"], (1 << gpu["slices"]) - 1,
        gpu["subslice_mask"], gpu["threads_per_eu"], gpu["timestamp_hz"], gpu["max_mhz"] * 10**6,
        revision=gpu["revision"])


def true_totals(begin, end, per_context):
    """Gen12 takes A and the clock from the context's own unit, and B and C from the global one."""
    def difference(key, own):
        first, last = ((each["own"] if own else each)[key] for each in (begin, end))
        return last - first if isinstance(first, int) else [b - a for a, b in zip(first, last)]

    return {
        "ticks": difference("ticks", False),
        "clocks": difference("clock", per_context),
        "a": difference("a", per_context),
        **{bank: difference(bank, False) for bank in ("b", "c", "perfcnt")},
    }


# Mesa 25.0.7 reads the reports of Gen8 to Gen11 as Haswell's, and 22.3.6 does not.
@pytest.mark.parametrize(
    "device, version",
    [("bdw", places.OLD_STOCK), ("skl", places.OLD_STOCK), ("kbl", places.OLD_STOCK),
     ("glk", places.OLD_STOCK), ("icl", places.OLD_STOCK), ("tgl", places.STOCK),
     ("adl", places.STOCK), ("icl-48", places.OLD_STOCK), ("tgl-80", places.STOCK)],
)
def test_iris_counts_what_the_log_holds(tmp_path, device, version):
    device_sets = exact_metrics.load(device.split("-")[0]).values()
    # Stock iris waits for a later report, which the desktop soon causes, and it misreads a B or C
    # counter that wraps.
    options = "rates=dense,draw_time=200us,desktop=2000,counters=zero,enable_cost=0"
    result, log = run_iris(tmp_path, device, version, options, [each.name for each in device_sets])
    gpu, reports = described(log[0]), events(log, "rpc")
    assert len(result["sets"]) == len(reports) // 2 == len(device_sets)

    compared = 0
    for metric_set, begin, end in zip(device_sets, reports[::2], reports[1::2]):
        # Skylake's MemoryWrites has no mux list for this stepping, and stock offers it even so.
        if metric_set.mux_writes(gpu) is None:
            assert begin["set"] == "unknown"
            continue
        assert begin["set"] == metric_set.symbol

        totals = true_totals(begin, end, per_context=log[0]["verx10"] >= 120)
        for counter in metric_set.offered(gpu):
            values = [value for name, value in result["sets"][metric_set.name]
                      if name == counter.name]
            # Some names occur twice in a set, and stock lets a subtraction wrap below zero.
            if len(values) == 1 and values[0] < 2**63:
                true = exact_metrics.evaluate(counter.equation, totals, gpu, metric_set.counters)
                assert values[0] == pytest.approx(float(true), rel=1e-6), counter.symbol
                compared += 1
    assert compared > 0.9 * sum(len(each.offered(gpu)) for each in device_sets)
