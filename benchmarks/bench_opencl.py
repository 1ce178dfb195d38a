# SPDX-License-Identifier: MIT
"""What `crocus-perf run` costs a program of very short OpenCL kernels, on PoCL."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from support import opencl, profiling

from .bench_profiler import Words, _peaks_mb
from .rows import Row, in_turn

ROUNDS = 21
KERNELS = 200_000


def _kernel_ns(words: Words, environment: dict[str, str]) -> float:
    """CPU time, by the program's own account. On one core, where threads contend least."""
    core = min(os.sched_getaffinity(0))
    return float(subprocess.run(["taskset", "--cpu-list", str(core), *words], env=environment,
                                capture_output=True, text=True, check=True).stdout)


def run() -> Iterator[Row]:
    environment = {**profiling.environment(), **opencl.on_pocl()}
    with tempfile.TemporaryDirectory() as folder:
        def program(kernels: int) -> Words:
            return [opencl.SUBJECT, "many", str(kernels)]

        def profiled(kernels: int) -> Words:
            return [profiling.command(), "run", "--output", Path(folder) / "out.txt", "--",
                    *program(kernels)]

        alone, ours = in_turn(ROUNDS, lambda: _kernel_ns(program(KERNELS), environment),
                              lambda: _kernel_ns(profiled(KERNELS), environment))
        yield Row("CPU time for each kernel of one work item, on PoCL (real)", "ns", alone, ours,
                  peer_name="alone")
        yield Row("What the profiler adds to that", "ns", [1000],
                  [with_us - without for without, with_us in zip(alone, ours)], peer_name="target")

        few, many = in_turn(3, lambda: _peaks_mb(profiled(100_000), environment),
                            lambda: _peaks_mb(profiled(1_000_000), environment))
        for index, name in enumerate(["the command", "the program with the layer"]):
            yield Row(f"Peak memory of {name} over a million kernels", "MB",
                      [each[index] for each in few], [each[index] for each in many],
                      peer_name="100,000 kernels")
