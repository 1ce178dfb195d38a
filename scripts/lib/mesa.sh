# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
# Keeps Mesa's source and options in step with the checkout.

wrap_value() {
    sed -n "s/^$1 = //p" subprojects/mesa.wrap
}

# Unpacks and patches Mesa again if the wrap or a patch has changed. Files that
# come out the same keep their times, so only the others are compiled again.
unpack_mesa() {
    local tree stamp inputs previous=subprojects/packagecache/previous-mesa
    tree=subprojects/$(wrap_value directory)
    stamp=$tree/.crocus-perf-inputs
    inputs=$(cd subprojects && sha256sum mesa.wrap &&
        grep -o '[^ ]*[.]patch' mesa.wrap | env --chdir=packagefiles xargs sha256sum)
    [ "$(cat "$stamp" 2>/dev/null)" != "$inputs" ] || return 0

    say "Unpacking and patching Mesa"
    # After an interrupted run, the tree that was last built is already put aside.
    mkdir -p subprojects/packagecache
    [ -d "$previous" ] || [ ! -d "$tree" ] || mv "$tree" "$previous"
    rm -rf "$tree"
    meson subprojects download mesa
    [ ! -d "$previous" ] || "$python" scripts/keep_file_times.py "$previous" "$tree"
    rm -rf "$previous"
    echo "$inputs" >"$stamp"
}

# Usage: update_mesa_options BUILD_FOLDER
update_mesa_options() {
    local wanted=subprojects/packagefiles/mesa-options.txt given=$1/mesa-options.txt options
    cmp --silent "$wanted" "$given" && return
    mapfile -t options <"$wanted"
    meson configure "$1" "${options[@]/#/-Dmesa:}"
    cp "$wanted" "$given"
}
