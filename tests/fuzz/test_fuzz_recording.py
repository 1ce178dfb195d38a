# SPDX-License-Identifier: MIT
"""A short, seeded run of the recording reader's fuzzer. CROCUS_PERF_FUZZ_RUNS makes it longer."""

import os
import subprocess

from support import places
from support.recordings import BUFFER_LOST, REPORT_LOST, correlation, head, record, sample

RUNS = os.environ.get("CROCUS_PERF_FUZZ_RUNS", "8000")

REPORTS = [sample(400 * step, range(step, 61 * step + step, step)) for step in range(1, 7)]
SEEDS = {
    "haswell": head() + b"".join(REPORTS) + correlation(5000),
    "broadwell": head(gen8=True) + b"".join(REPORTS) + correlation(5000),
    "losses": head() + REPORTS[0] + record(REPORT_LOST) + REPORTS[2] + record(BUFFER_LOST)
    + REPORTS[4] + correlation(2100) + correlation(2**33) + REPORTS[5] + record(0x10007, bytes(8)),
    "cut": (head() + b"".join(REPORTS))[:-100],
}


def test_recording_reader(tmp_path):
    for name, seed in SEEDS.items():
        (tmp_path / name).write_bytes(seed)

    run = subprocess.run(
        [places.BUILD / "tests/fuzz/fuzz_recording", f"-runs={RUNS}", "-seed=1", tmp_path],
        cwd=tmp_path, capture_output=True, text=True,
    )
    assert run.returncode == 0 and f"Done {RUNS} runs" in run.stderr, run.stderr[-4000:]
