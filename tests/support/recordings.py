# SPDX-License-Identifier: MIT
"""Builds and takes apart files in IGT's i915-perf format, from the format's description."""

import struct
from collections.abc import Iterator, Sequence

SAMPLE, REPORT_LOST, BUFFER_LOST = 1, 2, 3
VERSION, DEVICE, TOPOLOGY, CORRELATION = range(0x10000, 0x10004)
NS_PER_TICK = 80
GUIDS = {False: "a490e9d2-55b3-4db0-8dab-53011032c5f3",
         True: "b541bd57-0e0f-4154-b4c0-5858010a2bf7"}


def record(kind: int, payload: bytes = b"") -> bytes:
    return struct.pack("<IHH", kind, 0, 8 + len(payload)) + payload


def correlation(ticks: int) -> bytes:
    return record(CORRELATION, struct.pack("<QQ", 10**9 + ticks * NS_PER_TICK, ticks % 2**36))


def topology(subslices: int, eus: int) -> bytes:
    """Of one slice."""
    masks = struct.pack(f"<BB{subslices}H", 1, 2**subslices - 1, *[2**eus - 1] * subslices)
    layout = struct.pack("<8H", 0, 1, subslices, eus, 1, 1, 2, 2)
    return record(TOPOLOGY, layout + masks + bytes(-len(masks) % 8))


def device(pci_id: int = 0x0412, oa_format: int = 5, symbol: bytes = b"RenderBasic",
           guid: str = GUIDS[False], timestamp_hz: int = 12_500_000) -> bytes:
    return record(DEVICE, struct.pack("<Q7I256s40sI", timestamp_hz, pci_id, 0, 350_000_000,
                                      1_200_000_000, 0, 0, oa_format, symbol, guid.encode(), 0))


def version(number: int = 1) -> bytes:
    return record(VERSION, struct.pack("<II", number, 0))


def head(gen8: bool = False) -> bytes:
    """RenderBasic on Haswell GT2 or Broadwell GT2, with a correlation at tick 0."""
    gpu = device(0x1616, 10, guid=GUIDS[True]) + topology(3, 8) if gen8 else (
        device() + topology(2, 10))
    return version() + gpu + correlation(0)


def sample(ticks: int, counters: Sequence[int] = ()) -> bytes:
    """The counters start at dword 3: Haswell's A0."""
    dwords = [1 << 19, ticks, 0, *counters, *[0] * (61 - len(counters))]
    return record(SAMPLE, struct.pack("<64I", *(dword % 2**32 for dword in dwords)))


def records(data: bytes) -> Iterator[tuple[int, bytes]]:
    offset = 0
    while offset < len(data):
        kind, _, size = struct.unpack_from("<IHH", data, offset)
        assert 8 <= size <= len(data) - offset
        yield kind, data[offset + 8:offset + size]
        offset += size


def totals(data: bytes, gen8: bool) -> dict[str, object]:
    """The sums from each report to the next, as exact_metrics takes them."""
    def fields(report: bytes) -> list[int]:
        dwords = struct.unpack("<64I", report)
        if not gen8:
            return [dwords[1], 0, *dwords[48:], *dwords[3:48]]
        wide = [low | high << 32 for low, high in zip(dwords[4:36], report[160:192])]
        return [dwords[1], dwords[3], *dwords[48:], *wide, *dwords[36:40]]

    reports = [fields(payload) for kind, payload in records(data) if kind == SAMPLE]
    sums = [sum((after - before) % 2**(40 if gen8 and 18 <= index < 50 else 32)
                for before, after in zip(column, column[1:]))
            for index, column in enumerate(zip(*reports))]
    return {"ticks": sums[0], "clocks": sums[1], "b": sums[2:10], "c": sums[10:18], "a": sums[18:]}
