# SPDX-License-Identifier: MIT
"""A short, seeded run of the stream parser's fuzzer."""

import struct

from support.fuzzing import fuzz


def header(kind, size):
    return struct.pack("<IHH", kind, 0, size)


def sample(ticks):
    return header(1, 264) + struct.pack("<64I", 1 << 19, ticks, *range(ticks, ticks + 62))


SEEDS = {
    "periodic": b"".join(sample(ticks) for ticks in range(400, 3600, 400)),
    "gap": sample(400) + header(2, 8) + sample(2800),
    "overflow": header(3, 8) + sample(900) + sample(1800) + sample(2700),
    "cut": sample(400) + sample(800)[:100],
}


def test_stream_records(tmp_path):
    fuzz("fuzz_stream", SEEDS, tmp_path, runs=100000)
