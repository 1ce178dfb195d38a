# SPDX-License-Identifier: MIT
"""Makes the commits of our patch series in memory. The Mesa tree on disk is only read."""

import os
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from . import sources
from .hunks import HunkError, read_patch
from .steps import Step


@dataclass(frozen=True)
class File:
    text: str
    executable: bool = False


# Maps a path in the Mesa tree to the file's content, or to None if the file does not exist.
Files = dict[str, File | None]


@dataclass(frozen=True)
class Commit:
    message: str
    # Every file that this commit or an earlier one has changed, as it is after this commit.
    files: Files


def _read(path: Path) -> File | None:
    if not path.is_file():
        return None
    return File(path.read_bytes().decode(errors="surrogateescape"),
                bool(path.stat().st_mode & 0o100))


class Series:
    def __init__(self, tree: Path, steps: list[Step]) -> None:
        self.original: Files = {}
        self.commits: list[Commit] = []
        self.failures: list[str] = []
        self._tree = tree
        self._files: Files = {}
        self._added: set[Path] = set()
        for step in steps:
            self._add_commit(step)

    def _file(self, name: str) -> File | None:
        if name not in self._files:
            self._files[name] = self.original[name] = _read(self._tree / name)
        return self._files[name]

    def _add_commit(self, step: Step) -> None:
        for name in step.removes:
            if self._file(name) is None:
                self.failures.append(f"{name}: cannot be removed: this Mesa has no such file")
            self._files[name] = None

        for path in sorted(sources.with_headers(step.adds) - self._added):
            name = sources.place_in_mesa(path)
            if self._file(name) is not None:
                self.failures.append(f"{name}: cannot be added: this Mesa already has that file")
            self._files[name] = _read(path)
            self._added.add(path)

        messages = [self._apply(name) for name in step.patches]
        self.commits.append(Commit(step.message or messages[0], {
            name: self._with_lists(file) if file and os.path.basename(name) == "meson.build"
            else file for name, file in self._files.items()}))

    def _apply(self, patch_name: str) -> str:
        """Applies one of our patch files to Mesa's files in memory, and returns its message.

        A hunk that does not apply is added to self.failures.
        """
        patch = read_patch(sources.PATCHES / patch_name)
        for hunk in patch.hunks:
            old = self._file(hunk.file)
            try:
                self._files[hunk.file] = File(hunk.apply(old.text if old else None),
                                              bool(old and old.executable))
            except HunkError as reason:
                self.failures.append(f"{hunk.file}: hunk {hunk.number} of {patch_name} failed: "
                                     f"{reason}\n{textwrap.indent(hunk.text, '    ')}")
        return patch.message

    def _with_lists(self, build_file: File) -> File:
        """Expands the placeholders in one of Mesa's meson.build files.

        A line "@name@" is replaced by the entries of the list `name` in our own meson.build files.
        If that list has source files (its name starts with "files_"), only those that the series
        has added to Mesa so far are written. Mesa therefore builds after every commit.
        """
        def entries(line: re.Match[str]) -> str:
            folder, names = sources.meson_list(line[2])
            return "".join(f"{line[1]}'{name}',\n" for name in names
                           if not line[2].startswith("files_") or folder / name in self._added)

        return File(re.sub(r"(?m)^( *)@([a-z_]+)@\n", entries, build_file.text))
