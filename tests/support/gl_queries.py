# SPDX-License-Identifier: MIT
"""The objects of GL_AMD_performance_monitor and GL_INTEL_performance_query, for gl_client."""

import collections
import struct
import time
from dataclasses import dataclass

GL_UNSIGNED_INT = 0x1405
GL_FLOAT = 0x1406
GL_UNSIGNED_INT64_AMD = 0x8BC2
GL_PERCENTAGE_AMD = 0x8BC3
AMD_FORMATS = {GL_UNSIGNED_INT: "I", GL_FLOAT: "f", GL_UNSIGNED_INT64_AMD: "Q",
               GL_PERCENTAGE_AMD: "f"}

GL_PERFQUERY_DONOT_FLUSH_INTEL = 0x83F9
GL_PERFQUERY_FLUSH_INTEL = 0x83FA
GL_PERFQUERY_WAIT_INTEL = 0x83FB
# GL_PERFQUERY_COUNTER_DATA_UINT32_INTEL, then UINT64, FLOAT, DOUBLE and BOOL32.
INTEL_FORMATS = dict(enumerate("IQfdI", 0x94F8))

STATUS_COUNTERS = ("Result Status", "Span Count", "gpu_time")
POLL_LIMIT_S = 60


@dataclass(frozen=True)
class Counter:
    group: int
    id: int
    name: str
    type: int
    minimum: float
    maximum: float


@dataclass(frozen=True)
class Group:
    id: int
    name: str
    max_active: int
    listed: tuple

    @property
    def counters(self):
        return {counter.name: counter for counter in self.listed}


def _rows(fields, width):
    return zip(*[iter(fields)] * width)


def list_groups(context):
    groups = {}
    for group, title, max_active in _rows(context.call("groups"), 3):
        listed = tuple(
            Counter(int(group), int(number), name, int(kind),
                    *struct.unpack_from(2 * AMD_FORMATS[int(kind)], bytes.fromhex(limits)))
            for number, name, kind, limits in _rows(context.call("counters", group), 4))
        assert title not in groups
        groups[title] = Group(int(group), title, int(max_active), listed)
    return groups


class Measurement:
    """Remembers the work issued between begin and end; also a `with` block around that work."""

    def __init__(self, context, handle, prefix):
        self.context = context
        self.handle = handle
        self.work = collections.Counter()
        self._prefix = prefix

    def _call(self, command, *words):
        return self.context.call(self._prefix + command, self.handle, *words)

    def begin(self):
        self._call("begin")
        self.work = collections.Counter()
        self.context.active.append(self)
        return self

    def end(self):
        self._call("end")
        self.context.active.remove(self)

    def delete(self):
        self._call("delete")
        if self in self.context.active:
            self.context.active.remove(self)

    def __enter__(self):
        return self.begin()

    def __exit__(self, kind, error, traceback):
        if kind is None:
            self.end()


class Monitor(Measurement):
    def __init__(self, context):
        super().__init__(context, int(context.call("generate")[0]), "")
        self.selected = {}

    def select(self, *counters, enable=True):
        by_group = collections.defaultdict(list)
        for each in counters:
            counter = self.context.counter(each) if isinstance(each, str) else each
            by_group[counter.group].append(counter.id)
            self.selected[counter.group, counter.id] = counter
            if not enable:
                del self.selected[counter.group, counter.id]
        for group, ids in by_group.items():
            self._call("select", int(enable), group, *ids)
        self.work = collections.Counter()  # an active monitor starts again

    def available(self):
        return self._call("poll") == ["1"]

    def poll_until_available(self):
        deadline = time.monotonic() + POLL_LIMIT_S
        while not self.available():
            assert time.monotonic() < deadline, "the result never became available"
            time.sleep(0.001)

    def read(self):
        """Waits for the result, and returns its values by name."""
        announced_B, text = self._call("read")
        data = bytes.fromhex(text)
        assert len(data) == int(announced_B)

        values, seen, offset = {}, [], 0
        while offset < len(data):
            seen.append(struct.unpack_from("II", data, offset))
            counter = self.selected[seen[-1]]
            (value,) = struct.unpack_from(AMD_FORMATS[counter.type], data, offset + 8)
            offset += 8 + struct.calcsize(AMD_FORMATS[counter.type])
            assert values.setdefault(counter.name, value) == value
        assert sorted(seen) == sorted(self.selected)
        return values

    def check(self, *statuses):
        """Reads, and holds the values against the log. The status must be one of these, or exact.

        Returns a true_values.Result.
        """
        return self.context.client.judge(self.read(), self.work, *statuses)


@dataclass(frozen=True)
class IntelCounter:
    name: str
    description: str
    offset_B: int
    size_B: int
    type: int
    data_type: int
    maximum: int


@dataclass(frozen=True)
class IntelKind:
    id: int
    name: str
    data_B: int
    active: int
    capabilities: int
    counters: tuple


def list_intel_queries(context):
    kinds = {}
    for number, name, data_B, count, active, capabilities in _rows(
            context.call("intel-queries"), 6):
        rows = [context.call("intel-counter", number, 1 + index) for index in range(int(count))]
        counters = tuple(IntelCounter(*row[:2], *map(int, row[2:])) for row in rows)
        kinds[name] = IntelKind(int(number), name, int(data_B), int(active), int(capabilities),
                                counters)
    return kinds


class IntelQuery(Measurement):
    def __init__(self, context, kind):
        super().__init__(context, int(context.call("intel-create", kind.id)[0]), "intel-")
        self.kind = kind

    def read_bytes(self, flags=GL_PERFQUERY_WAIT_INTEL, size_B=None):
        """Returns bytesWritten and the whole buffer, which was filled with 0xa5."""
        written_B, text = self._call("read", flags, self.kind.data_B if size_B is None else size_B)
        return int(written_B), bytes.fromhex(text)

    def read(self, flags=GL_PERFQUERY_WAIT_INTEL):
        """The values by name, or None if they are not ready."""
        written_B, data = self.read_bytes(flags)
        if written_B == 0:
            return None
        return {each.name: struct.unpack_from(INTEL_FORMATS[each.data_type], data, each.offset_B)[0]
                for each in self.kind.counters}

    def check(self):
        return self.context.client.judge(self.read(), self.work)
