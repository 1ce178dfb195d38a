# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
# Functions that update the unpacked Mesa source and its build options when the
# checkout's patches or options change.

wrap_value() {
    sed -n "s/^$1 = //p" subprojects/mesa.wrap
}

# Unpacks and patches Mesa again if mesa.wrap or one of its patches has changed.
# Files whose content is the same as before keep their modification times, so that
# only the changed ones are recompiled.
unpack_mesa() {
    local tree stamp inputs previous=subprojects/packagecache/previous-mesa
    tree=subprojects/$(wrap_value directory)
    stamp=$tree/.crocus-perf-inputs
    inputs=$(cd subprojects && sha256sum mesa.wrap &&
        grep -o '[^ ]*[.]patch' mesa.wrap | env --chdir=packagefiles xargs sha256sum)
    [ "$(cat "$stamp" 2>/dev/null)" != "$inputs" ] || return 0

    say "Unpacking and patching Mesa"
    # Move the old Mesa tree to $previous, so that the new tree can take the times of unchanged
    # files from it. If $previous already exists, an interrupted run has put the tree of the last
    # build there, and $tree is that run's unfinished work. In that case leave $previous as it is.
    mkdir -p subprojects/packagecache
    [ -d "$previous" ] || [ ! -d "$tree" ] || mv "$tree" "$previous"
    rm -rf "$tree"
    meson subprojects download mesa
    [ ! -d "$previous" ] || "$python" scripts/keep_file_times.py "$previous" "$tree"
    rm -rf "$previous"
    echo "$inputs" >"$stamp"
}

# Usage: update_mesa_options BUILD_FOLDER
# Reconfigures the build folder with the Meson options for Mesa that are listed in
# mesa-options.txt, if that file has changed since the last time.
update_mesa_options() {
    local wanted=subprojects/packagefiles/mesa-options.txt given=$1/mesa-options.txt options
    cmp --silent "$wanted" "$given" && return
    mapfile -t options <"$wanted"
    meson configure "$1" "${options[@]/#/-Dmesa:}"
    cp "$wanted" "$given"
}
