# SPDX-License-Identifier: MIT
"""Debian's apitrace profiles a trace. Its figures are held against the trace and the GPU's log."""

import collections
import itertools
import re

import pytest

from support import exact_metrics, traces
from support.gl_cases import PLATFORMS, RIVAL

AMD = "GL_AMD_performance_monitor"
INTEL = "GL_INTEL_performance_query"
VERTICES = "N vertices submitted"
BASICS = ["GPU Time Elapsed", "GPU Core Clocks", VERTICES]

pytestmark = pytest.mark.parametrize("device", PLATFORMS)


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return traces.record(tmp_path_factory.mktemp("trace"))


def measured_work(trace, mode):
    """The sizes of the draws in each row of the profile."""
    frames = traces.vertices_by_frame(trace)
    assert len(frames) == 4 and all(frames)
    return frames if mode == "pframes" else [[size] for frame in frames for size in frame]


def profile(trace, folder, device, mode, backend, metrics, options=""):
    """The number of passes, the names of the columns, the rows of values, and the log."""
    output, log = traces.replay(trace, folder, device, "--headless",
                                f"--{mode}={backend}: {', '.join(metrics)}",
                                options=f"rates=dense,{options}")
    lines = [line.split("\t") for line in output.splitlines()]
    names = next(line for line in lines if line[0] == "#")[-len(metrics):]
    rows = [[int(cell) for cell in line[-len(metrics):]]
            for line in lines if line[0] in ("frame", "call") and line[-1] != "-"]
    return output.count("Rendered "), names, rows, log


def counters_of_two_sets(device):
    """The names of two integer counters that no one set can supply, each with its sets."""
    listings = collections.defaultdict(set)
    for symbol, each in exact_metrics.load(device.removesuffix("-iris")).items():
        for counter in each.counters.values():
            if counter.data_type == "uint64" and re.search(r"\b[BC] \d+ READ", counter.equation):
                listings[counter.name].add(symbol)
    return next({first: listings[first], second: listings[second]}
                for first, second in itertools.combinations(listings, 2)
                if not listings[first] & listings[second])


@pytest.mark.parametrize("mode", ["pframes", "pdrawcalls"])
def test_time_clocks_and_vertices_take_one_pass(trace, tmp_path, device, mode):
    passes, names, rows, log = profile(trace, tmp_path, device, mode, AMD, BASICS)

    assert passes == 1
    assert names == BASICS
    for sizes, row in zip(measured_work(trace, mode), rows, strict=True):
        (truth,) = traces.truths(log, sizes)
        assert row == [truth.value(name) for name in BASICS]
        assert row[2] == sum(sizes) and min(row) > 0


@pytest.mark.parametrize("mode", ["pframes", "pdrawcalls"])
@pytest.mark.parametrize("backend", [AMD, INTEL])
def test_a_rival_adds_nothing_to_the_values(trace, tmp_path, device, mode, backend):
    metrics = ["GPU Time Elapsed", "GPU Core Clocks", "VS Threads Dispatched", "Rasterized Pixels"]
    if device == "hsw":
        metrics.pop()
    # Gen12's global counters cannot be repaired, and each of its INTEL queries has some.
    elif device == "tgl" and backend == INTEL:
        metrics = [VERTICES]
    _, names, rows, log = profile(trace, tmp_path, device, mode, backend, metrics, RIVAL)

    assert log.events("foreign") and not log.events("reset")
    assert bool(log.events("preempt")) == (log.description["verx10"] >= 90)
    for sizes, row in zip(measured_work(trace, mode), rows, strict=True):
        values = dict(zip(names, row))
        snapshot = "timestamp" if metrics == [VERTICES] else "rpc"
        (truth,) = traces.truths(log, sizes, snapshot, values)
        assert values == {name: truth.value(name) for name in metrics} and min(row) > 0


@pytest.mark.parametrize("mode", ["pframes", "pdrawcalls"])
def test_counters_of_two_sets_take_two_passes(trace, tmp_path, device, mode):
    sets = counters_of_two_sets(device)
    passes, names, rows, log = profile(trace, tmp_path, device, mode, AMD, [*sets, VERTICES])

    assert passes == 2
    for sizes, row in zip(measured_work(trace, mode), rows, strict=True):
        values = dict(zip(names, row))
        assert values == {VERTICES: sum(sizes),
                          **{name: truth.value(name) for truth in traces.truths(log, sizes)
                             for name in sets if truth.set in sets[name]}}
        assert min(row) > 0


@pytest.mark.parametrize("backend", [AMD, INTEL])
def test_immediate_mode_vertices_count_for_their_own_draw(tmp_path, device, backend):
    trace = traces.record(tmp_path, program="immediate")
    _, _, rows, _ = profile(trace, tmp_path, device, "pdrawcalls", backend, [VERTICES])

    assert rows == [[3], [6], [9]]


def test_the_intel_back_end_lists_and_reads_every_set(trace, tmp_path, device):
    listing, log = traces.replay(trace, tmp_path, device, "--headless", "--list-metrics")
    groups = {}
    for block in listing.split(f"Backend {INTEL}")[1].split("Backend ")[0].split("Group #")[1:]:
        number, title = re.match(r"(\d+): (.*)\.\n", block).groups()
        groups[title] = number, re.findall(r"Metric #(\d+): (.*) \(type: .*CNT_NUM_(\w+)\)", block)

    chosen = []
    for symbol, metric_set in log.metric_sets.items():
        number, counters = groups[metric_set.name]
        assert [name for _, name, _ in counters] == [
            counter.name for counter in metric_set.offered(log.device)]
        if (device, symbol) == ("tgl", "TestOa"):  # docs/extensions.md says why
            continue
        counter, name = [each[:2] for each in counters if each[2] == "UINT64"][-1]
        chosen.append((int(number), counter, name, symbol))
    chosen.sort()  # apitrace takes its passes in the order of the ids

    log.path.unlink()
    passes, names, rows, log = profile(trace, tmp_path, device, "pframes", INTEL,
                                       [f"[{number},{counter}]" for number, counter, *_ in chosen])

    assert passes == len(chosen)
    assert names == [name for *_, name, _ in chosen]
    for sizes, row in zip(measured_work(trace, "pframes"), rows, strict=True):
        truths = traces.truths(log, sizes)
        assert row == [truth.value(name) for truth, name in zip(truths, names, strict=True)]
