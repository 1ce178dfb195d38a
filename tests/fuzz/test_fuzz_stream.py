# SPDX-License-Identifier: MIT
"""A short, seeded run of the stream parser's fuzzer. CROCUS_PERF_FUZZ_RUNS makes it longer."""

import os
import struct
import subprocess

from support import places

RUNS = os.environ.get("CROCUS_PERF_FUZZ_RUNS", "100000")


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
    for name, seed in SEEDS.items():
        (tmp_path / name).write_bytes(seed)

    run = subprocess.run(
        [places.BUILD / "tests/fuzz/fuzz_stream", f"-runs={RUNS}", "-seed=1", tmp_path],
        cwd=tmp_path, capture_output=True, text=True,
    )
    assert run.returncode == 0 and f"Done {RUNS} runs" in run.stderr, run.stderr[-4000:]
