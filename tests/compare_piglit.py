#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Runs all of piglit's quick tests on llvmpipe, alone and under the profiler.

It takes hours on one core. Each result is appended to RESULTS as a line of JSON, and a second run
goes on where the first stopped. The tests that are programs come first, then the shader tests.
"""

import argparse
import collections
import json
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import piglit_comparison, profiling, x_server

TIMEOUT_S = 60
SHADER_RUNNERS = ("shader_runner", "glslparsertest", "asmparsertest")


def read_results(path):
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    return [json.loads(line) for line in lines if line.endswith("}\n")]


def in_order(cases):
    """Every program once before any runs twice, so that a part of the run is a fair sample."""
    uses = collections.Counter()
    ranked = []
    for case in sorted(cases, key=lambda case: zlib.crc32(case.name.encode())):
        program = Path(case.command[0]).name
        uses[program] += 1
        ranked.append(((program.startswith(SHADER_RUNNERS), uses[program]), case))
    return [case for _, case in sorted(ranked, key=lambda pair: pair[0])]


def run(path, profiler, jobs):
    done = {result["name"] for result in read_results(path)}
    cases = [case for case in in_order(piglit_comparison.cases("quick")) if case.name not in done]
    pending = iter(cases)

    def work(file):
        """With an X server of its own, so that no other test covers its windows."""
        with x_server.running("-noreset") as display:
            for case in pending:
                alone, profiled = piglit_comparison.compare(case, profiler, display, TIMEOUT_S)
                file.write(json.dumps({"name": case.name, "options": case.options, "alone": alone,
                                       "profiled": profiled}).encode() + b"\n")

    with open(path, "ab", buffering=0) as file, ThreadPoolExecutor(jobs) as pool:
        try:
            list(pool.map(work, [file] * jobs))
        finally:
            # After Ctrl-C, this leaves the workers nothing to go on with.
            cases.clear()


def summarize(path):
    results = read_results(path)
    differing = [result for result in results if result["alone"] != result["profiled"]]
    for result in differing:
        print("{name} ({options})\n  alone:    {alone}\n  profiled: {profiled}".format(**result))
    slow = sum(result["alone"] == "timeout" for result in results)
    print(f"{len(results) - slow} compared, {len(differing)} differ; "
          f"{slow} more took over {TIMEOUT_S} s alone")
    return bool(differing)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", metavar="RESULTS", type=Path)
    parser.add_argument("--profiler", type=Path, help="instead of the staged crocus-perf")
    parser.add_argument("--jobs", type=int, default=1, help="how many tests run at once")
    parser.add_argument("--summary", action="store_true", help="only show the results so far")
    arguments = parser.parse_args()
    if not arguments.summary:
        run(arguments.results, (arguments.profiler or profiling.command()).resolve(),
            arguments.jobs)
    return summarize(arguments.results)


if __name__ == "__main__":
    sys.exit(main())
