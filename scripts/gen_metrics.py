#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Turns metric XML into the C tables that src/intel/perf/metrics/oa_tables.h declares."""

import argparse
import sys
from pathlib import Path

import oa_generator
from oa_generator.c_tables import write_tables
from oa_generator.definitions import CounterDefinition
from oa_generator.errors import MetricsError
from oa_generator.platforms import Platform, build_platforms
from oa_generator.sources import read_sources

SCRIPT = Path(__file__).resolve()
# Find the project's own XML files. In a patched Mesa tree they are in oa-xml/ beside this script.
# In the crocus-perf checkout they are in src/intel/perf/oa-xml/.
OWN_XML = SCRIPT.with_name("oa-xml")
if not OWN_XML.is_dir():
    OWN_XML = SCRIPT.parent.parent / "src" / "intel" / "perf" / "oa-xml"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--intel-xml", metavar="FILE", type=Path, nargs="+", action="extend",
                        required=True, help="Intel's metric sets, such as Mesa's oa-hsw.xml")
    parser.add_argument("--extra", metavar="FILE", type=Path, action="append", default=[],
                        help="your own sets and derived counters; may be repeated")
    parser.add_argument("--own-xml", metavar="FOLDER", type=Path, default=OWN_XML,
                        help="the project's XML (default: src/intel/perf/oa-xml)")
    parser.add_argument("--output", metavar="FILE", type=Path, required=True,
                        help="the C file to write")
    parser.add_argument("--depfile", metavar="FILE", type=Path,
                        help="where to list the files read, as a Make rule")
    return parser.parse_args()


def make_rule(target: Path, inputs: list[Path]) -> str:
    def quote(path: Path) -> str:
        return str(path).replace(" ", "\\ ").replace("#", "\\#").replace("$", "$$")

    return f"{quote(target)}: " + " \\\n  ".join(quote(path.resolve()) for path in inputs) + "\n"


def write_atomically(path: Path, text: str) -> None:
    """Writes the file through a temporary one, so that a failure never leaves it half written."""
    data = text.encode(errors="surrogateescape")
    try:
        if path.exists() and not path.is_file():
            # The path is a pipe or a device, such as /dev/stdout. Write to it directly, because
            # renaming a file over it would replace it.
            path.write_bytes(data)
            return
        target = path.resolve()
        temporary = target.with_name(target.name + ".part")
        try:
            temporary.write_bytes(data)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise MetricsError(f"{path}: error: cannot write it: {error.strerror}") from None


def warn_of_displaced_counters(platforms: list[Platform]) -> None:
    where: dict[CounterDefinition, list[str]] = {}
    for platform in platforms:
        for definition in platform.displaced:
            where.setdefault(definition, []).append(platform.hardware.name)
    for definition, names in where.items():
        print(f"{definition.place}: warning: counter {definition.symbol} is left out on "
              f"{', '.join(names)}, where one of Intel's counters has the same name as it, or as "
              "a counter that it refers to; rename your counter to measure it there",
              file=sys.stderr)


def main() -> int:
    arguments = parse_arguments()
    try:
        sources = read_sources(arguments.own_xml, arguments.intel_xml, arguments.extra)
        platforms = build_platforms(sources)
        warn_of_displaced_counters(platforms)
        tables = write_tables(platforms)
        if arguments.depfile:
            modules = sorted(Path(oa_generator.__file__).parent.glob("*.py"))
            write_atomically(arguments.depfile,
                             make_rule(arguments.output, [*sources.paths, SCRIPT, *modules]))
        write_atomically(arguments.output, tables)
    except MetricsError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
