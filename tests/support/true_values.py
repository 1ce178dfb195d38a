# SPDX-License-Identifier: MIT
"""Judges a measurement by the simulator's log and by the work that was issued under it.

Each batch that ran some of that work must have a snapshot on either side of it, with nobody else's
work between the two. Where neighbouring monitors leave a choice of snapshots, one choice must
account for every value.
"""

import collections
import enum
import itertools
import math
import re
import struct
from dataclasses import dataclass
from fractions import Fraction

from support import exact_metrics, sim_log
from support.sim_log import Span, work_key

# A report follows its snapshot's timestamp by a stall and a few commands.
REPORT_LAG_TICKS = 16
# A preempted span is timed by another clock. The simulator's readings of that are up to 8 ticks
# old, both clocks round, and on Gen11 the driver has to measure the clock's rate.
CONTEXT_CLOCK_TICKS = 11
GEN11_RATE_ERROR = 5e-4
# Values that none of so many choices of snapshots accounts for are wrong.
MOST_CHOICES = 2000


class Status(enum.IntEnum):
    EXACT = 0
    BUSY = 1
    HELD = 2
    DENIED = 3
    REFUSED = 4
    REPORTS_LOST = 5
    COMPUTE_UNCOUNTED = 6
    GPU_RESET = 7
    NO_MEMORY = 8
    TOO_LONG = 9
    PREEMPTED = 10
    NO_DESCRIPTORS = 11
    UNREADABLE = 12
    SUSPENDED = 13


# The other causes leave the statistics and the times.
VOID_EVERYTHING = (Status.GPU_RESET, Status.NO_MEMORY, Status.TOO_LONG)

# From Gen9 these can leave some of the OA unit's counters; whichever is not 0 must be exact.
KEEP_A_COUNTERS = (Status.PREEMPTED, Status.UNREADABLE, Status.DENIED)

# Stock Mesa's names, and the log's. The simulator has only the first transform feedback stream.
STATISTICS = {
    "N vertices submitted": "ia_vertices",
    "N primitives submitted": "ia_primitives",
    "N vertex shader invocations": "vs_invocations",
    "SO_PRIM_STORAGE_NEEDED": "so_needed",
    "SO_NUM_PRIMS_WRITTEN": "so_written",
    **{f"SO_PRIM_STORAGE_NEEDED (Stream {n})": None if n else "so_needed" for n in range(4)},
    **{f"SO_NUM_PRIMS_WRITTEN (Stream {n})": None if n else "so_written" for n in range(4)},
    "N TCS shader invocations": "hs_invocations",
    "N TES shader invocations": "ds_invocations",
    "N geometry shader invocations": "gs_invocations",
    "N geometry shader primitives emitted": "gs_primitives",
    "N primitives entering clipping": "cl_invocations",
    "N primitives leaving clipping": "cl_primitives",
    "N fragment shader invocations": "ps_invocations",
    "N z-pass fragments": "ps_depth",
    "N compute shader invocations": "cs_invocations",
}
TIMES = ("gpu_time", "GPU Time Elapsed")
# docs/counters.md, restated.
PORTABLE_ALIASES = {"vertices": "N vertices submitted", "primitives": "N primitives submitted",
                    "fragments": "N fragment shader invocations"}
PORTABLE_SYMBOLS = {"gpu_cycles": "GpuCoreClocks", "texels": "SamplerTexels",
                    "memory_read_bytes": "GtiReadThroughput",
                    "memory_write_bytes": "GtiWriteThroughput"}
PORTABLE_STAGES = {"vertex_cycles": "Vs", "fragment_cycles": "Ps"}
PORTABLE_RATIOS = {
    "fragments_per_primitive": ("fragments", "primitives"),
    "vertices_per_primitive": ("vertices", "primitives"),
    "texels_per_fragment": ("texels", "fragments"),
    "cycles_per_vertex": ("vertex_cycles", "vertices"),
    "cycles_per_fragment": ("fragment_cycles", "fragments"),
}


def needs_oa_unit(name):
    if name in PORTABLE_RATIOS:
        return any(map(needs_oa_unit, PORTABLE_RATIOS[name]))
    return name not in (*STATISTICS, *PORTABLE_ALIASES, "gpu_time", "Result Status", "Span Count",
                        "Wall Time")


def clock_slack_ticks(log, spans):
    rate_error = GEN11_RATE_ERROR if log.description["verx10"] == 110 else 0
    return sum(CONTEXT_CLOCK_TICKS + rate_error * span.ticks
               for span in spans if span.was_preempted or log.has_switch_in_a_snapshot(span))


def claimed_ticks(log, values):
    """The GPU time among these values, by name, or None."""
    return next((math.ceil(Fraction(values[name] * log.device.timestamp_hz, 10**9))
                 for name in TIMES if name in values), None)


class Truth:
    """What each counter is worth over some spans."""

    def __init__(self, log, spans, ticks=None):
        """Takes a claimed time for the true one if the context's clock may have given it."""
        self.spans = spans
        self.totals = sim_log.totals(spans, log.description["verx10"] >= 120)
        if ticks is not None and abs(ticks - self.totals["ticks"]) <= clock_slack_ticks(log, spans):
            self.totals["ticks"] = ticks
        self.set = spans[0].begin.get("set")
        self._device = log.device
        self._verx10 = log.description["verx10"]
        self._sets = log.metric_sets

    def _intel(self, matches):
        """A counter that the loaded set does not list keeps its equation, but for the clock."""
        loaded = self._sets[self.set].counters
        for counters in (loaded, *(each.counters for each in self._sets.values())):
            for counter in filter(matches, counters.values()):
                exact = exact_metrics.evaluate(counter.equation, self.totals, self._device,
                                               {**counters, **loaded})
                return exact_metrics.as_result(exact, counter.data_type, counter.units)
        raise KeyError("Intel's XML has no such counter")

    def _symbol(self, symbol):
        return self._intel(lambda counter: counter.symbol == symbol)

    def _ns(self, ticks):
        return ticks * 10**9 // self._device.timestamp_hz

    def _statistic(self, field):
        if field == "gs_primitives" and self._verx10 == 60:
            field = "cl_invocations"
        count = self.totals["stats"][field] if field else 0
        return count // 4 if field == "ps_invocations" and self._verx10 in (75, 80) else count

    def value(self, name):
        name = PORTABLE_ALIASES.get(name, name)
        if name in STATISTICS:
            return self._statistic(STATISTICS[name])
        if name in TIMES:
            return self._ns(self.totals["ticks"])
        if name == "Span Count":
            return len(self.spans)
        if name == "Wall Time":
            return self._ns(max(span.end["ticks"] for span in self.spans)
                            - min(span.begin["ticks"] for span in self.spans))
        if name == "Raw Clock":
            return self.totals["clocks"]
        if slot := re.fullmatch(r"([ABC])(\d+)", name):
            return self.totals[slot[1].lower()][int(slot[2])]
        if name in PORTABLE_SYMBOLS:
            return self._symbol(PORTABLE_SYMBOLS[name])
        if name in PORTABLE_STAGES:
            pipes = {75: ["EuActive"], 120: ["FpuActive"]}.get(self._verx10,
                                                               ["Fpu0Active", "Fpu1Active"])
            percent = max(self._symbol(PORTABLE_STAGES[name] + pipe) for pipe in pipes)
            return math.floor(percent * self._symbol("GpuCoreClocks") / 100)
        if name in PORTABLE_RATIOS:
            dividend, divisor = map(self.value, PORTABLE_RATIOS[name])
            return Fraction(dividend, divisor) if divisor else Fraction(0)
        return self._intel(lambda counter: counter.name == name)


def agrees(value, true):
    """Integers are equal; a float is the double or the single nearest to the truth."""
    if isinstance(value, int):
        return value == true
    return value in (float(true), struct.unpack("f", struct.pack("f", true))[0])


def _spans_around(batch, own, issued, snapshot):
    """Every pair of snapshots that holds all of our work in this batch, and no other."""
    places = [index for index, event in enumerate(batch) if work_key(event) in own]
    first, last = places[0], places[-1]

    def is_ours_or_nobodys(event):
        return work_key(event) in own or work_key(event) not in issued

    def snapshots(events):
        return [event for event in itertools.takewhile(is_ours_or_nobodys, events)
                if event["event"] == snapshot]

    assert all(map(is_ours_or_nobodys, batch[first:last]))
    begins, ends = snapshots(reversed(batch[:first])), snapshots(batch[last:])
    assert begins and ends, f"batch {batch[0]['batch']} ran {work_key(batch[first])} in no span"
    return [Span(begin, end) for begin in begins for end in ends]


def _empty_spans(log, snapshot):
    """Pairs of snapshots with no work between them."""
    spans = []
    for batch in log.batches():
        for is_work, run in itertools.groupby(batch, lambda event: bool(work_key(event))):
            if not is_work:
                snapshots = [event for event in run if event["event"] == snapshot]
                spans += [Span(*pair) for pair in itertools.combinations(snapshots, 2)]
    return spans


def _choices(candidates, ticks, slack_ticks):
    """The ways to take one span from each list so that they last this long together."""
    fixed = [spans[0] for spans in candidates if len(spans) == 1]
    free = [spans for spans in candidates if len(spans) != 1]
    if ticks is None:
        return (fixed + list(chosen) for chosen in itertools.product(*free))

    reachable = [{0}]
    for spans in free:
        lengths = {span.ticks for span in spans}
        reachable.append({total + length for total in reachable[-1] for length in lengths})

    def complete(count, total):
        if count == 0:
            yield fixed
        for span in free[count - 1] if count else ():
            if total - span.ticks in reachable[count - 1]:
                yield from (rest + [span] for rest in complete(count - 1, total - span.ticks))

    left = ticks - sum(span.ticks for span in fixed)
    nearest_first = sorted(reachable[-1], key=lambda total: abs(total - left))
    return (spans for total in nearest_first if abs(total - left) <= slack_ticks
            for spans in complete(len(free), total))


@dataclass
class Result:
    values: dict
    status: Status
    truth: Truth = None

    def __getitem__(self, name):
        return self.values[name]


def check(log, values, work, issued, status=Status.EXACT):
    """Asserts that the values, by name, are those of this work: keys, and how often each ran."""
    claimed = {name: value for name, value in values.items() if name != "Result Status"}
    if status in VOID_EVERYTHING:
        assert not any(claimed.values()), f"{status.name}, and yet {claimed}"
        return Result(values, status)

    from_unit = [name for name in claimed if needs_oa_unit(name)]
    keeps_some = status in KEEP_A_COUNTERS and log.description["verx10"] >= (
        90 if status == Status.PREEMPTED else 120)
    if status != Status.EXACT:
        lost = [name for name in from_unit if not (keeps_some and claimed[name])]
        lost += ["Wall Time"] * (status == Status.SUSPENDED and "Wall Time" in claimed)
        assert not any([claimed.pop(name) for name in set(lost)]), \
            f"{status.name}, and yet {values}"
    has_reports = status == Status.EXACT or (keeps_some and set(from_unit) & set(claimed))
    snapshot = "rpc" if from_unit and has_reports else "timestamp"

    batches = log.batches(work)
    ran = collections.Counter(key for batch in batches for key in map(work_key, batch)
                              if key in work)
    assert ran == work, "the GPU did not run the work that was issued"

    candidates = [_spans_around(batch, work, issued, snapshot) for batch in batches]
    empty_count = claimed.get("Span Count", max(1, len(candidates))) - len(candidates)
    assert empty_count >= 0, f"{len(candidates)} batches hold the work, and yet {values}"
    if empty_count:
        candidates += [_empty_spans(log, snapshot)] * empty_count
    if not candidates:  # only a barrier, in a compute batch that the OA unit does not count
        assert not any(claimed.values()), f"no span, and yet {claimed}"
        return Result(values, status)

    # A monitor that is flagged on its way has timed its earlier spans by their reports.
    slack_ticks = 0
    if status in (Status.REPORTS_LOST, Status.COMPUTE_UNCOUNTED, Status.SUSPENDED):
        slack_ticks = REPORT_LAG_TICKS * len(candidates)
    ns_per_tick = Fraction(10**9, log.device.timestamp_hz)
    ticks = claimed_ticks(log, claimed)
    if status == Status.PREEMPTED:
        slack_ticks = REPORT_LAG_TICKS * len(candidates)
        assert any(event["event"] in ("preempt", "resubmit") for batch in batches or log.batches()
                   for event in batch), "none of its batches was preempted"

    def holds(name, value, true, spans):
        if name in (*TIMES, "Wall Time"):
            slack = slack_ticks + (slack_ticks and clock_slack_ticks(log, spans))
            return abs(value - true) <= slack * ns_per_tick
        return agrees(value, true)

    wrong = {"GPU time": (values, [sorted({int(span.ticks * ns_per_tick) for span in spans})
                                   for spans in candidates[:20]])}
    search_ticks = slack_ticks + sum(max((clock_slack_ticks(log, [span]) for span in spans),
                                         default=0) for spans in candidates)
    for spans in itertools.islice(_choices(candidates, ticks, search_ticks), MOST_CHOICES):
        truth = Truth(log, spans, ticks)
        pairs = ((name, value, truth.value(name)) for name, value in claimed.items())
        wrong = {name: (value, true) for name, value, true in pairs
                 if not holds(name, value, true, spans)}
        if not wrong:
            return Result(values, status, truth)
    raise AssertionError(f"{status.name}, with wrong values, each with the truth: {wrong}")
