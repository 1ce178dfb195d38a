# SPDX-License-Identifier: MIT
"""Sets the modification times in a new source tree so that only changed files are rebuilt.

A file that is the same in both trees gets the old tree's time. Any other gets the current time.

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
            # Give the changed file the current time, so that it is rebuilt. Its own time may be too
            # old for that: if our patch to this file has been dropped, the file is Mesa's original
            # again, with the old date from Mesa's archive, and would look older than its object
            # file.
            os.utime(new)


if __name__ == "__main__":
    keep_file_times(Path(sys.argv[1]), Path(sys.argv[2]))
