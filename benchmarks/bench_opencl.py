# SPDX-License-Identifier: MIT
"""What `crocus-perf run` costs a program of very short OpenCL kernels, on PoCL."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from support import opencl, profiling

from .bench_profiler import Words, peaks_mb
from .rows import Row, in_turn

ROUNDS = 11
KERNELS = 200_000

# PoCL's threads contend with the program's for its locks, which makes each change in timing cost
# or save a good deal more. Without them, the layer's own cost shows.
RUNTIMES = {
    "without threads": {"POCL_DEVICES": "basic"},
    "with one thread": {"POCL_MAX_PTHREAD_COUNT": "1"},
    "with two threads": {"POCL_MAX_PTHREAD_COUNT": "2"},
}


def _kernel_ns(words: Words, environment: dict[str, str]) -> float:
    """The CPU time of all of the program's threads, by its own account."""
    return float(subprocess.run(words, env=environment, capture_output=True, text=True,
                                check=True).stdout)


def _time_rows(runtime: str, program: Words, profiled: Words,
               environment: dict[str, str]) -> Iterator[Row]:
    alone, ours = in_turn(ROUNDS, lambda: _kernel_ns(program, environment),
                          lambda: _kernel_ns(profiled, environment))
    yield Row(f"CPU time for each kernel of one work item, on PoCL (real) {runtime}", "ns",
              alone, ours, peer_name="alone")
    yield Row("What the profiler adds to that", "ns", [1000],
              [with_us - without for without, with_us in zip(alone, ours)], peer_name="target")


def run() -> Iterator[Row]:
    environment = {**profiling.environment(), **opencl.on_pocl()}
    with tempfile.TemporaryDirectory() as folder:
        def program(kernels: int) -> Words:
            return [opencl.SUBJECT, "many", str(kernels)]

        def profiled(kernels: int) -> Words:
            return [profiling.command(), "run", "--output", Path(folder) / "out.txt", "--",
                    *program(kernels)]

        for runtime, variables in RUNTIMES.items():
            yield from _time_rows(runtime, program(KERNELS), profiled(KERNELS),
                                  {**environment, **variables})

        few, many = in_turn(3, lambda: peaks_mb(profiled(100_000), environment),
                            lambda: peaks_mb(profiled(1_000_000), environment))
        for index, name in enumerate(["the command", "the program with the layer"]):
            yield Row(f"Peak memory of {name} over a million kernels", "MB",
                      [each[index] for each in few], [each[index] for each in many],
                      peer_name="100,000 kernels")
