# SPDX-License-Identifier: MIT
"""Turns this project into a series of patches for an unmodified Mesa.

The patches are generated from the same source files and patch files that our own build uses, so
there is no second copy to keep up to date.

steps.py lists what each commit contains. commits.py applies those steps to a Mesa tree in memory,
using our source files (sources.py) and our patches (hunks.py, differences.py). mail.py then runs
git to write the commits as patch files.
"""
