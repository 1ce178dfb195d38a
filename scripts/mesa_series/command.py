# SPDX-License-Identifier: MIT
"""Writes the counter module as numbered patches, which `git am` applies to a plain Mesa."""

import argparse
import re
import shlex
import sys
from pathlib import Path

from . import mail, sources
from .commits import Series
from .differences import TESTED_VERSIONS
from .errors import SeriesError
from .steps import all_steps

TESTED = " and ".join(TESTED_VERSIONS)


def _path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text)


def _author(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"([^<>\n]*[^<>\s]) *<([^<>\s]+@[^<>\s]+)>", text.strip())
    if not found:
        raise argparse.ArgumentTypeError(f"'{text}' is not of the form 'NAME <ADDRESS>'")
    return found[1], found[2]


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/series", description=__doc__)
    parser.add_argument("tree", metavar="MESA_TREE", type=_path,
                        help=f"Mesa's source, which is only read; {TESTED} are tested")
    parser.add_argument("folder", metavar="FOLDER", type=_path,
                        help="where the patches go; an earlier series there is replaced")
    parser.add_argument("--author", metavar="'NAME <ADDRESS>'", type=_author,
                        default="The crocus-perf project <root@localhost>",
                        help="the patches' author (default: %(default)s)")
    return parser.parse_args()


def _mesa_version(tree: Path) -> str:
    if not tree.exists():
        raise SeriesError(f"{tree} does not exist; MESA_TREE is a folder with Mesa's source")
    if not tree.is_dir():
        raise SeriesError(f"{tree} is not a folder; if it is Mesa's archive, unpack it first")
    for name in ("VERSION", "meson.build", "src/mesa"):
        if not (tree / name).exists():
            raise SeriesError(f"{tree} is not the top of a Mesa tree: it has no {name}")

    batch = tree / "src/gallium/drivers/crocus/crocus_batch.h"
    if batch.is_file() and b"crocus_perf_before_submit" in batch.read_bytes():
        raise SeriesError(f"{tree} already has the patches of crocus-perf; name a plain Mesa")
    return (tree / "VERSION").read_text(errors="replace").strip()


def _earlier_series(folder: Path) -> list[Path]:
    """Returns the patch files that an earlier run left in the folder.

    Any other patch file there is an error: `git am FOLDER/*.patch` would apply it along with ours,
    and we must not delete a file that we did not write.
    """
    if folder.exists() and not folder.is_dir():
        raise SeriesError(f"{folder} is not a folder; name a folder for the patches")
    patches = sorted(folder.glob("*.patch"))
    for path in patches:
        if not mail.is_ours(path):
            raise SeriesError(f"{folder} holds {path.name}, which scripts/series did not write; "
                              "name a folder without other patches")
    return patches


def _write_series(tree: Path, folder: Path, author: tuple[str, str]) -> None:
    version = _mesa_version(tree)
    earlier = _earlier_series(folder)
    if version not in TESTED_VERSIONS:
        print(f"scripts/series: warning: the series is tested with Mesa {TESTED}, not with "
              f"{version}; trying it all the same", file=sys.stderr)

    series = Series(tree, all_steps())
    if series.failures:
        differences = sources.ROOT / "scripts/mesa_series/differences.py"
        print(*series.failures, sep="\n", file=sys.stderr)
        raise SeriesError(f"Mesa {version} in {tree} does not take {len(series.failures)} of our "
                          f"changes, so no patch was written. Add the lines that differ in this "
                          f"version to {differences}")

    patches = mail.format_patches(series, *author)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in patches.items():
        (folder / name).write_bytes(content)
    for path in earlier:
        if path.name not in patches:
            path.unlink()
    print(f"Wrote {len(patches)} patches for Mesa {version}. To apply them:\n"
          f"git -C {shlex.quote(str(tree))} am {shlex.quote(str(folder.resolve()))}/*.patch")


def main() -> int:
    arguments = _parse_arguments()
    try:
        _write_series(arguments.tree, arguments.folder, arguments.author)
    except SeriesError as error:
        print(f"scripts/series: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"scripts/series: {error.filename or arguments.folder}: {error.strerror}",
              file=sys.stderr)
        return 1
    return 0
