#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Runs all of piglit's quick tests on llvmpipe, alone and under the profiler.

It takes hours on one core. Each result is appended to RESULTS as a line of JSON, and a second run
goes on where the first stopped. The tests that are programs come first, then the shader tests.
"""

import argparse
import collections
import dataclasses
import json
import re
import shlex
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import piglit_comparison, profiling, x_server

TIMEOUT_S = 60

# These take less time than starting does, so one run of the profiler has a batch of them.
SHADER_RUNNERS = ("shader_runner", "glslparsertest", "asmparsertest")
BATCH_SIZE = 40


def read_results(path):
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    return [json.loads(line) for line in lines if line.endswith("}\n")]


def in_batches(cases):
    """Every program once before any runs twice, so that a part of the run is a fair sample."""
    by_program = collections.defaultdict(list)
    for case in sorted(cases, key=lambda case: case.name):
        by_program[Path(case.command[0]).name].append(case)

    ranked = []
    for program, own in by_program.items():
        size = BATCH_SIZE if program.startswith(SHADER_RUNNERS) else 1
        batches = sorted((own[start:start + size] for start in range(0, len(own), size)),
                         key=lambda batch: zlib.crc32(batch[0].name.encode()))
        ranked += [((size, turn), batch) for turn, batch in enumerate(batches)]
    return [batch for _, batch in sorted(ranked, key=lambda pair: pair[0])]


def as_one_case(batch):
    program = batch[0].command[0]
    if Path(program).name.startswith("shader_runner"):
        command = (program, *(case.command[1] for case in batch), "-auto", "-fbo",
                   "-report-subtests")
    else:
        command = ("sh", "-c", "; ".join(shlex.join(case.command) for case in batch))
    return dataclasses.replace(batch[0], command=command)


def compare(batch, profiler, display):
    """A batch that differs, or lacks a result, is taken again one test at a time."""
    if len(batch) > 1:
        whole = as_one_case(batch)
        alone, profiled = piglit_comparison.compare(whole, profiler, display, TIMEOUT_S)
        verdicts = re.findall(r'"(pass|fail|skip|warn)\W', alone)
        if alone == profiled and len(verdicts) >= len(batch):
            for case, verdict in zip(batch, verdicts):
                yield case.name, whole.options, verdict, verdict
            return
    for case in batch:
        alone, profiled = piglit_comparison.compare(case, profiler, display, TIMEOUT_S)
        yield case.name, case.options, alone, profiled


def run(path, cases, profiler, jobs):
    done = {result["name"] for result in read_results(path)}
    batches = in_batches(case for case in cases if case.name not in done)
    pending = iter(batches)

    def work(file):
        """With an X server of its own, so that no other test covers its windows."""
        with x_server.running("-noreset") as display:
            for batch in pending:
                for result in compare(batch, profiler, display):
                    members = dict(zip(("name", "options", "alone", "profiled"), result))
                    file.write(json.dumps(members).encode() + b"\n")

    with open(path, "ab", buffering=0) as file, ThreadPoolExecutor(jobs) as pool:
        try:
            list(pool.map(work, [file] * jobs))
        finally:
            # After Ctrl-C, this leaves the workers nothing to go on with.
            batches.clear()


def summarize(path):
    results = read_results(path)
    differing = [result for result in results if result["alone"] != result["profiled"]]
    for result in differing:
        print("{name} ({options})\n  alone:    {alone}\n  profiled: {profiled}".format(**result))
    slow = sum(result["alone"] == "timeout" for result in results)
    print(f"{len(results) - slow} compared, {len(differing)} differ; "
          f"{slow} more took too long alone")
    return bool(differing)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", metavar="RESULTS", type=Path)
    parser.add_argument("--profiler", type=Path, help="instead of the staged crocus-perf")
    parser.add_argument("--jobs", type=int, default=1, help="how many tests run at once")
    parser.add_argument("--match", default="", help="only the tests whose names have this regex")
    parser.add_argument("--explain", action="store_true", help="give every test --explain")
    parser.add_argument("--summary", action="store_true", help="only show the results so far")
    arguments = parser.parse_args()
    if not arguments.summary:
        options = "--per draw --explain" if arguments.explain else ""
        cases = [dataclasses.replace(case, chosen_options=options)
                 for case in piglit_comparison.cases("quick")
                 if re.search(arguments.match, case.name)]
        run(arguments.results, cases, (arguments.profiler or profiling.command()).resolve(),
            arguments.jobs)
    return summarize(arguments.results)


if __name__ == "__main__":
    sys.exit(main())
