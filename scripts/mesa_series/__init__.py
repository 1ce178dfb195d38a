# SPDX-License-Identifier: MIT
"""Makes the patch series for a plain Mesa, from the files and patches of the private build.

steps.py says what each commit holds. commits.py carries that out on a Mesa tree, in memory, with
our sources (sources.py) and our patches (hunks.py, differences.py). mail.py has git write the
commits as patch files.
"""
