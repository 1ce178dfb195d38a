# SPDX-License-Identifier: MIT
"""OpenCL programs for the profiler, on PoCL."""

import subprocess
from pathlib import Path

from support import places, profiling

FOLDER = places.BUILD / "tests/opencl"
SUBJECT = FOLDER / "subject"
KERNEL_CALL = "clEnqueueNDRangeKernel"


def on_pocl() -> dict[str, str]:
    """Keeps a machine's other runtimes out, and gives PoCL the same threads everywhere."""
    return {
        "OCL_ICD_VENDORS": str(Path("/etc/OpenCL/vendors/pocl.icd")),
        "POCL_CACHE_DIR": str(places.BUILD / "pocl-cache"),
        "POCL_MAX_PTHREAD_COUNT": "2",
    }


def alone(*words: object) -> subprocess.CompletedProcess[str]:
    """Without the profiler."""
    return subprocess.run([*map(str, words)], env={**profiling.environment(), **on_pocl()},
                          capture_output=True, encoding="utf-8", errors="replace",
                          timeout=profiling.TIMEOUT_S)
