# SPDX-License-Identifier: MIT
"""Finds the source files that go into our patch series for Mesa.

They are read from the lists in our meson.build files, so that the series needs no list of its own
that could fall out of date.
"""

import configparser
import functools
import re
from collections.abc import Iterable
from pathlib import Path

from .errors import SeriesError

ROOT = Path(__file__).resolve().parents[2]
PATCHES = ROOT / "subprojects/packagefiles"
CORE = ROOT / "src/intel/perf"
GALLIUM = ROOT / "src/gallium/intel_perf"


@functools.cache
def meson_list(name: str) -> tuple[Path, list[str]]:
    """Finds `name = [...]` or `name = files(...)` in our meson.build files.

    Returns the folder of the meson.build that has the list, and the strings in the list.
    """
    for path in [ROOT / "meson.build", *ROOT.glob("src/**/meson.build")]:
        code = re.sub("#.*", "", path.read_text(encoding="utf-8"))
        if found := re.search(rf"(?m)^ *{name} = (?:\[|files\()([^\])]*)", code):
            return path.parent, re.findall("'([^']*)'", found[1])
    raise SeriesError(f"no meson.build of crocus-perf has the list {name}")


def listed_files(name: str) -> list[Path]:
    folder, entries = meson_list(name)
    return [folder / entry for entry in entries]


def with_headers(files: Iterable[Path]) -> set[Path]:
    """Returns the files, plus all of our headers that they include, directly or indirectly."""
    found: set[Path] = set()
    pending = list(files)
    while pending:
        path = pending.pop()
        if path not in found:
            found.add(path)
            names = re.findall(r'(?m)^#\s*include "(.*)"', path.read_text(encoding="utf-8"))
            pending += [(folder / name).resolve() for name in names
                        for folder in (path.parent, CORE, GALLIUM) if (folder / name).is_file()]
    return found


def generator_files() -> list[Path]:
    return [ROOT / "scripts/gen_metrics.py", *ROOT.glob("scripts/oa_generator/*.py"),
            *CORE.glob("oa-xml/*.xml")]


def place_in_mesa(path: Path) -> str:
    """Returns the path that one of our files gets in the Mesa tree.

    The path stays the same, except that the Python code that generates C from the counters' XML
    moves from scripts/ to src/intel/perf/, because Mesa keeps such code beside its input files.
    """
    if path.is_relative_to(ROOT / "scripts"):
        path = CORE / path.relative_to(ROOT / "scripts")
    return path.relative_to(ROOT).as_posix()


def fix_patches() -> list[str]:
    """Returns our patches that fix bugs in Mesa, in the order in which mesa.wrap applies them."""
    wrap = configparser.ConfigParser(interpolation=None)
    wrap.read(ROOT / "subprojects/mesa.wrap", encoding="utf-8")
    names = [name.strip() for name in wrap["wrap-file"]["diff_files"].split(",")]
    return [name for name in names if name.startswith("mesa-fixes/")]
