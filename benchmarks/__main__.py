# SPDX-License-Identifier: MIT
"""Runs benchmarks beside a peer on the simulated device, and prints medians, spread and ratios."""

import argparse
import importlib
import os
import re
from pathlib import Path

from support import places

from .gl_client import moments

NAMES = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)


def print_conditions() -> None:
    cpu = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"SIMULATED GPU and kernel; only the CPU is real: {' '.join(cpu[:1])}, "
          f"{os.cpu_count()} cores.")
    print(f"Stock is Debian's Mesa {places.STOCK}. Medians, with the range in brackets.")
    for device in ("hsw", "chv"):
        state = moments(places.OURS, device, "latency", 1)[-1]
        print(f"As the kernel would, the simulated {device} charges real time to open a stream "
              f"({state['charged_open_ns'] / 1e6:.2g} ms) and each time to enable it "
              f"({state['charged_enable_ns'] / 1e6:.2g} ms).")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"all, or some of {NAMES}")
    names = parser.parse_args().names or NAMES
    for name in set(names) - set(NAMES):
        parser.error(f"no benchmark {name!r}; there are {', '.join(NAMES)}")

    print_conditions()
    for name in names:
        print(f"\n== {name}", flush=True)
        for row in importlib.import_module(f"benchmarks.bench_{name}").run():
            print(row, flush=True)


main()
