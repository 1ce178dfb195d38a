# SPDX-License-Identifier: MIT
"""Vulkan programs for the profiler, on lavapipe or on the mock driver above it."""

import json
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from support import places, profiling

FOLDER = places.BUILD / "tests/vulkan"
SUBJECT = FOLDER / "subject"
SCENES = FOLDER / "scenes"

# The type of the fixture `profile`.
Profile = Callable[..., profiling.Result]

# The loader puts this layer below the profiler's. Older versions take the first of the two
# settings, and newer ones the second.
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    "VK_KHRONOS_VALIDATION_VALIDATE_SYNC": "true",
}


def on_lavapipe() -> dict[str, str]:
    """Keeps a machine's other drivers out, and gives lavapipe the same threads everywhere."""
    manifests = sorted(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
    return {"VK_DRIVER_FILES": ":".join(map(str, manifests)), "LP_NUM_THREADS": "2",
            "NODEVICE_SELECT": "1"}


def on_mock(folder: Path, words: str) -> dict[str, str]:
    """tests/vulkan/mock_driver.c lists the words."""
    manifest = folder / "mock_driver.json"
    manifest.write_text(json.dumps({
        "file_format_version": "1.0.0",
        "ICD": {"library_path": str(FOLDER / "libmock_driver.so"), "api_version": "1.3.0"},
    }))
    return {"VK_DRIVER_FILES": str(manifest), "MOCK_DRIVER": words}


def draws(result: profiling.Result, *names: str) -> list[Any]:
    """One column or several, of the draws after the subject's warm-up."""
    rows = [row for row in result.rows
            if row["call"].startswith("vkCmdDraw") and row["group"] != "warm-up"]
    only_draws = profiling.Result(result.process, {"rows": rows})
    return only_draws.columns(*names) if len(names) > 1 else only_draws.column(names[0])


def alone(*words: object, **variables: str) -> subprocess.CompletedProcess[str]:
    """Without the profiler."""
    return subprocess.run([*map(str, words)], env={**profiling.environment(), **variables},
                          capture_output=True, encoding="utf-8", errors="replace",
                          timeout=profiling.TIMEOUT_S)


def complaints(process: subprocess.CompletedProcess[str]) -> set[str]:
    """The names of the rules that the validation layer found broken."""
    return set(re.findall(r"Validation Error: \[ (\S+) \]", process.stdout + process.stderr))
