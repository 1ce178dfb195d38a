# SPDX-License-Identifier: MIT
"""Profiles whose frames have given times, so that a gate's answer does not depend on a clock."""

import json
import random
from collections.abc import Sequence
from typing import Any

from support.profiling import Profiler

MS = 1_000_000

Run = Sequence[float]


def steady(frame_ms: float, seed: int, runs: int = 6, frames: int = 200,
           noise: float = 0.01) -> list[list[float]]:
    """Frame times in ms. Each run has a speed of its own, and each frame varies a little."""
    source = random.Random(seed)
    levels = [frame_ms * source.uniform(1 - noise, 1 + noise) for _ in range(runs)]
    return [[level * source.uniform(0.99, 1.01) for _ in range(frames)] for level in levels]


def with_frames(runs: Sequence[Run], times_ms: dict[int, float]) -> list[list[float]]:
    return [[times_ms.get(number, time) for number, time in enumerate(run)] for run in runs]


class MadeUpRuns:
    """Makes its files from one real profile, in the profiler's folder."""

    def __init__(self, profiler: Profiler, flags: str = "-c gpu_time,vertices") -> None:
        self.profiler = profiler
        self.model = profiler.cook(f"--per frame {flags}", "2 fill finish").data

    def frame(self, run: int, number: int, time_ms: float, gpu_share: float) -> dict[str, Any]:
        time_ns = round(time_ms * MS)
        model = self.model["frames"][1]
        values = {**model["values"], "gpu_time": round(time_ns * gpu_share)}
        return {**model, "run": run, "frame": number, "frame_time_ns": time_ns, "values": values}

    def data(self, runs: Sequence[Run], gpu_share: float = 0.5, **members: Any) -> dict[str, Any]:
        frames = [[self.frame(run, number, time, gpu_share) for number, time in enumerate(times)]
                  for run, times in enumerate(runs)]
        return {**self.model, "runs": len(runs), "frames": frames[0], "rows": [],
                "repeated_frames": sum(frames[1:], []), **members}

    def write(self, name: str, data: dict[str, Any]) -> str:
        (self.profiler.folder / name).write_text(json.dumps(data))
        return name

    def file(self, name: str, runs: Sequence[Run], **options: Any) -> str:
        """One file, as --repeat writes it."""
        return self.write(f"{name}.json", self.data(runs, **options))

    def files(self, name: str, runs: Sequence[Run], **options: Any) -> list[str]:
        return [self.file(f"{name}-{number}", [run], **options) for number, run in enumerate(runs)]
