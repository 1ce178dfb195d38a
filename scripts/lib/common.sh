# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
# Places and messages that the scripts share. Moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

# Downloads are kept here for every checkout of this user.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/crocus-perf

# The distribution's modules are not seen by a Python from pyenv or a virtual
# environment.
python=/usr/bin/python3
[ -x "$python" ] || python=python3

say() {
    printf '==> %s\n' "$*"
}

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

# The driver's folder in the installation that scripts/setup stages.
staged_libdir() {
    dirname "$(find "$PWD/build/stage" -name 50_mesa.json -print -quit)"
}
