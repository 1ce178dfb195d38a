# SPDX-License-Identifier: MIT
"""A short, seeded run of the recording reader's fuzzer."""

from support.fuzzing import fuzz
from support.recordings import BUFFER_LOST, REPORT_LOST, correlation, head, record, sample

REPORTS = [sample(400 * step, range(step, 61 * step + step, step)) for step in range(1, 7)]
SEEDS = {
    "haswell": head() + b"".join(REPORTS) + correlation(5000),
    "broadwell": head(gen8=True) + b"".join(REPORTS) + correlation(5000),
    "losses": head() + REPORTS[0] + record(REPORT_LOST) + REPORTS[2] + record(BUFFER_LOST)
    + REPORTS[4] + correlation(2100) + correlation(2**33) + REPORTS[5] + record(0x10007, bytes(8)),
    "cut": (head() + b"".join(REPORTS))[:-100],
}


def test_recording_reader(tmp_path):
    fuzz("fuzz_recording", SEEDS, tmp_path, runs=8000)
