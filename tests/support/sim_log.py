# SPDX-License-Identifier: MIT
"""Reads the simulator's log (src/sim/common/log.h): what the GPU ran, and the true totals."""

import collections
import functools
import json
import threading
from dataclasses import dataclass
from pathlib import Path

from support import exact_metrics

SNAPSHOT_NS = 3000
SIZE_FIELDS = {"draw": "vertices", "dispatch": "groups", "blit": "fragments"}


@dataclass(frozen=True)
class Work:
    """A draw, dispatch or blit, known by its vertices, work groups or pixels."""

    kind: str
    size: int

    @property
    def key(self):
        return self.kind, self.size


def work_key(event):
    field = SIZE_FIELDS.get(event["event"])
    return field and (event["event"], event[field])


@dataclass(frozen=True)
class Span:
    """Two snapshot events of one context."""

    begin: dict
    end: dict

    @property
    def ticks(self):
        """Without the time in which the context was off the GPU."""
        wall_ticks = self.end["ticks"] - self.begin["ticks"]
        if not self.was_preempted:
            return wall_ticks
        return round(wall_ticks * (self.end["own"]["ns"] - self.begin["own"]["ns"])
                     / (self.end["ns"] - self.begin["ns"]))

    @property
    def was_preempted(self):
        """From Gen9, also if it left the GPU between two batches."""
        return "own" in self.begin and (self.end["own"]["ns"] - self.begin["own"]["ns"]
                                        != self.end["ns"] - self.begin["ns"])


def totals(spans, per_context=False):
    """The true counts over these spans, as exact_metrics takes them, and the statistics.

    The clock and the A, B and C counters of a preempted span leave other contexts out. With
    per_context the first two always do, as on Gen12.
    """
    def total(read, is_own=lambda span: False):
        return sum(read(span.end["own"]) - read(span.begin["own"]) if is_own(span)
                   else read(span.end) - read(span.begin) for span in spans)

    def is_own(name):
        return lambda span: (name != "perfcnt" and span.was_preempted
                             or per_context and name in ("clock", "a"))

    first = spans[0].begin
    return {
        "ticks": sum(span.ticks for span in spans),
        "clocks": total(lambda event: event["clock"], is_own("clock")),
        "stats": {name: total(lambda event: event["stats"][name]) for name in first["stats"]},
        **{bank: [total(lambda event: event[bank][slot], is_own(bank))
                  for slot in range(len(first[bank]))]
           for bank in ("a", "b", "c", "perfcnt") if bank in first},
    }


class Log:
    """Follows the file as it grows."""

    def __init__(self, path):
        self.path = Path(path)
        self._lock = threading.Lock()
        self._read_B = 0
        self._events = []
        self._batches = collections.defaultdict(list)
        self._batches_of_work = collections.defaultdict(set)
        self._switches = collections.defaultdict(list)

    def _follow(self):
        with self._lock, open(self.path, "rb") as file:
            file.seek(self._read_B)
            for line in file:
                if not line.endswith(b"\n"):
                    break
                self._read_B += len(line)
                event = json.loads(line)
                self._events.append(event)
                if event["event"] == "preempt":
                    self._switches[event["pid"], event["batch"]].append(event)
                if event.get("batch"):
                    self._batches[event["pid"], event["batch"]].append(event)
                    self._batches_of_work[work_key(event)].add((event["pid"], event["batch"]))

    def events(self, *kinds):
        self._follow()
        return [event for event in self._events if not kinds or event["event"] in kinds]

    def batches(self, work=None):
        """The events of each batch, in the order run; with work keys, of those that hold one."""
        self._follow()
        if work is None:
            return list(self._batches.values())
        names = set().union(*(self._batches_of_work[key] for key in work))
        return [self._batches[name] for name in sorted(names)]

    def has_switch_in_a_snapshot(self, span):
        """Whether the context was switched out among the other commands at either end."""
        return any(abs(event["own"]["ns"] - end["own"]["ns"]) < SNAPSHOT_NS
                   for end in (span.begin, span.end)
                   for event in self._switches.get((end["pid"], end["batch"]), ()))

    @property
    def description(self):
        self._follow()
        return next(event for event in self._events if event["event"] == "device")

    @property
    def device(self):
        """The simulated GPU, for exact_metrics."""
        gpu = self.description
        return exact_metrics.Device(
            gpu["eus"], gpu["slices"], gpu["subslices"], (1 << gpu["slices"]) - 1,
            gpu["subslice_mask"], gpu["threads_per_eu"], gpu["timestamp_hz"],
            gpu["max_mhz"] * 10**6, revision=gpu["revision"])

    @functools.cached_property
    def metric_sets(self):
        """Those that Intel's XML lets this GPU's stepping run."""
        chipset = self.description["chipset"]
        sets = exact_metrics.load(chipset.lower()) if chipset else {}
        device = self.device
        return {symbol: each for symbol, each in sets.items()
                if each.mux_writes(device) is not None}
