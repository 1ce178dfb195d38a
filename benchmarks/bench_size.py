# SPDX-License-Identifier: MIT
"""Size and build time of the counter code and tables, each compiled with crocus's flags."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from support import places

from .rows import Row

MESA_PERF = places.MESA_SOURCE / "src/intel/perf"

# Without its three small files in crocus, which do not compile against the patched headers.
STOCK_SOURCES = [
    MESA_PERF / name for name in (
        "intel_perf.c", "intel_perf_common.c", "intel_perf_mdapi.c", "intel_perf_query.c",
        "i915/intel_perf.c", "xe/intel_perf.c",
    )
]


def _driver_commands() -> dict[Path, list[str]]:
    """For each file of crocus, and of the module that it shares with iris."""
    entries = json.loads((places.BUILD / "compile_commands.json").read_text())
    return {
        (places.BUILD / entry["file"]).resolve(): shlex.split(entry["command"])
        for entry in entries if "libcrocus.a.p" in entry["output"]
    }


def _children_cpu_s() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _build(generate: list[str | Path], sources: list[Path], folder: Path) -> tuple[float, float]:
    """Kilobytes of code and data, and seconds of CPU time."""
    words = next(iter(_driver_commands().values()))
    compiler = [word for word in words[:words.index("-MD")] if word != "ccache"]
    objects = [folder / f"{index}.o" for index in range(len(sources))]

    start = _children_cpu_s()
    subprocess.run([sys.executable, *generate], check=True)
    for source, target in zip(sources, objects):
        subprocess.run(
            [*compiler, "-w", f"-I{folder}", f"-I{MESA_PERF}", "-c", source, "-o", target],
            cwd=places.BUILD, check=True)
    seconds = _children_cpu_s() - start

    sizes = subprocess.check_output(["size", "--totals", *objects], text=True)
    return int(sizes.splitlines()[-1].split()[3]) / 1000, seconds


def _stock(folder: Path) -> tuple[float, float]:
    (folder / "perf").mkdir()
    tables = folder / "intel_perf_metrics.c"
    generate: list[str | Path] = [
        MESA_PERF / "gen_perf.py", "--code", tables, "--header", folder / "intel_perf_metrics.h",
        *sorted(MESA_PERF.glob("oa-*.xml")),
    ]
    (folder / "perf/intel_perf_metrics.h").symlink_to(folder / "intel_perf_metrics.h")
    return _build(generate, [tables, *STOCK_SOURCES], folder)


def _our_xml_files() -> list[Path]:
    """Intel's files for the platforms that we name. Some of those have none."""
    platforms = ElementTree.parse(places.ROOT / "src/intel/perf/oa-xml/platforms.xml")
    paths = [MESA_PERF / f"oa-{name.lower()}.xml" for platform in platforms.iter("platform")
             for name in platform.attrib["chipset"].split()]
    return [path for path in paths if path.exists()]


def _ours(folder: Path) -> tuple[float, float]:
    tables = folder / "oa_tables.c"
    generate: list[str | Path] = [
        places.ROOT / "scripts/gen_metrics.py", "--output", tables,
        "--intel-xml", *_our_xml_files(),
    ]
    sources = [path for path in _driver_commands() if path.is_relative_to(places.ROOT / "src")]
    return _build(generate, [tables, *sources], folder)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        stock, ours = _stock(Path(folder)), _ours(Path(folder))
    yield Row("Counter code and tables in the driver", "KB", [stock[0]], [ours[0]])
    yield Row("CPU time to generate and compile them", "s", [stock[1]], [ours[1]])
