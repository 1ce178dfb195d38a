# SPDX-License-Identifier: MIT
"""Reads our patch files, and applies their hunks one at a time.

A hunk's old lines must match the file exactly, and in only one place. This is why patch(1) is not
used: it picks the nearest of several matches, which in an untested Mesa version could put our code
into the wrong function.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from .differences import REPLACEMENTS


class HunkError(Exception):
    """A hunk cannot be applied. The exception's text gives the reason."""


@dataclass(frozen=True)
class Hunk:
    file: str
    number: int  # the hunk's position among the hunks for its file, counted from 1
    text: str  # the hunk as the patch has it, starting with its @@ line

    def _without(self, mark: str) -> str:
        """Returns the hunk's lines, without their diff prefixes, except those prefixed with `mark`.

        Leaving out "+" gives the text before the change, and leaving out "-" the text after it.
        """
        return "".join(line[1:] or line for line in self.text.splitlines(keepends=True)[1:]
                       if line[0] != mark)

    def apply(self, content: str | None) -> str:
        """Returns the file's content with the hunk applied, or raises HunkError.

        Pass None as the content of a file that does not exist.
        """
        before, after = self._without("+"), self._without("-")
        if not before:
            if content is not None:
                raise HunkError("this Mesa already has that file")
            return after
        if content is None:
            raise HunkError("this Mesa has no such file")

        # Put a newline before both the content and the text to find, so that a match can begin only
        # at the start of a line.
        content = "\n" + content
        for old, new in [("", ""), *REPLACEMENTS]:
            wanted = "\n" + before.replace(old, new)
            places = content.count(wanted)
            if places == 1:
                return content.replace(wanted, "\n" + after.replace(old, new))[1:]
            if places > 1:
                raise HunkError(f"the lines to change occur in {places} places")

        present = {line.strip() for line in content.splitlines()}
        missing = [line.strip() for line in before.splitlines() if line.strip() not in present]
        raise HunkError(f'the file has no line "{missing[0]}"' if missing
                        else "the file has its lines, but not next to each other")


@dataclass(frozen=True)
class Patch:
    message: str
    hunks: list[Hunk]


def read_patch(path: Path) -> Patch:
    message, *rest = re.split(r"(?m)^--- \S+\n\+\+\+ b/(\S+)\n", path.read_text(encoding="utf-8"))
    return Patch(message.strip(), [
        Hunk(file, number, text) for file, diff in zip(rest[::2], rest[1::2])
        for number, text in enumerate(re.split(r"(?m)^(?=@@ )", diff)[1:], 1)])
