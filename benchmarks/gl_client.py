# SPDX-License-Identifier: MIT
"""Runs client.c on a driver and a simulated device."""

import json
import subprocess
from typing import Any

from support import places

Moment = dict[str, Any]

IRIS_DEVICES = ("bdw-iris", "skl", "icl", "tgl")
# Linux 6.12 under a 60 Hz desktop. Stock iris waits for a report of a later context switch.
DESKTOP = "revision=7,desktop=240"


def usual_options(device: str) -> str:
    return DESKTOP if device in IRIS_DEVICES else ""


def moments(
    driver: str, device: str, mode: str, count: int, options: str | None = None
) -> list[Moment]:
    """What the client printed. Empty if stock Mesa crashed, which is one of the findings."""
    run = subprocess.run(
        [places.BUILD / "benchmarks/client", mode, str(count)],
        env=places.simulated(device, driver, usual_options(device) if options is None else options),
        capture_output=True, text=True,
    )
    if run.returncode < 0 and driver != places.OURS:
        return []
    if run.returncode != 0:
        raise RuntimeError(f"client {mode} {count} failed on {driver}: {run.stderr}")
    lines = [json.loads(line) for line in run.stdout.splitlines()]
    return [{**line.pop("sim"), **line} for line in lines]
