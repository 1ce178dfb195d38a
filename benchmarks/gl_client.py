# SPDX-License-Identifier: MIT
"""Runs client.c on a driver and a simulated device."""

import json
import subprocess
from typing import Any

from support import places

Moment = dict[str, Any]


def moments(driver: str, device: str, mode: str, count: int) -> list[Moment]:
    """What the client printed. Empty if stock Mesa crashed, which is one of the findings."""
    run = subprocess.run(
        [places.BUILD / "benchmarks/client", mode, str(count)],
        env=places.simulated(device, driver), capture_output=True, text=True,
    )
    if run.returncode < 0 and driver != places.OURS:
        return []
    if run.returncode != 0:
        raise RuntimeError(f"client {mode} {count} failed on {driver}: {run.stderr}")
    lines = [json.loads(line) for line in run.stdout.splitlines()]
    return [{**line.pop("sim"), **line} for line in lines]
