# SPDX-License-Identifier: MIT
"""Dates the files of a new source tree so that a build redoes only what differs from the old one.

Usage: keep_file_times.py OLD_TREE NEW_TREE
"""

import filecmp
import os
import sys
from pathlib import Path


def keep_file_times(old_tree: Path, new_tree: Path) -> None:
    for new in new_tree.rglob("*"):
        if new.is_symlink() or not new.is_file():
            continue
        old = old_tree / new.relative_to(new_tree)
        if old.is_file() and filecmp.cmp(old, new):
            times = old.stat()
            os.utime(new, ns=(times.st_atime_ns, times.st_mtime_ns))
        else:
            # A file that is no longer patched has the archive's date, older than its object.
            os.utime(new)


if __name__ == "__main__":
    keep_file_times(Path(sys.argv[1]), Path(sys.argv[2]))
