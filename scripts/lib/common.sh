# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
# The scripts/ folder has the commands that set up, test, check and package the
# project, as well as gen_metrics.py, which turns the XML definitions of GPU counters
# into C, and `series`, which writes our changes to Mesa as patches. The commands
# that build run scripts/setup first, so that each works on a fresh checkout. lib/
# holds their shared shell functions.
#
# This file defines the paths and message functions that the shell scripts share.
# Sourcing it also changes to the top folder of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

# Downloads are cached here, and shared by all of this user's checkouts.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/crocus-perf

# Prefer the system's Python. One from pyenv or a virtual environment would not
# find the modules that the distribution's packages install.
python=/usr/bin/python3
[ -x "$python" ] || python=python3

say() {
    printf '==> %s\n' "$*"
}

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

# Prints the folder under build/stage in which scripts/setup has installed our build
# of Mesa.
staged_libdir() {
    dirname "$(find "$PWD/build/stage" -name 50_mesa.json -print -quit)"
}
