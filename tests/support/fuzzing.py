# SPDX-License-Identifier: MIT
"""A short, seeded run of a libFuzzer target. CROCUS_PERF_FUZZ_RUNS makes it longer."""

import os
import subprocess

from support import places


def fuzz(target, seeds, folder, runs):
    runs = os.environ.get("CROCUS_PERF_FUZZ_RUNS", runs)
    for name, seed in seeds.items():
        (folder / name).write_bytes(seed)

    run = subprocess.run(
        [places.BUILD / "tests/fuzz" / target, f"-runs={runs}", "-seed=1", folder],
        cwd=folder, capture_output=True, text=True,
    )
    assert run.returncode == 0 and f"Done {runs} runs" in run.stderr, run.stderr[-4000:]
