#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
#
# Usage: scripts/lib/series_in_root.sh VERSION whole|each-patch
#
# The part of scripts/check-series that runs inside a Debian 13 root file system.
# Like a packager, it unpacks /mesa/VERSION/source.tar.xz, applies our patch
# series and builds Mesa. With "whole" it then tests the result. With "each-patch"
# it only checks that Mesa builds after every patch.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
. scripts/lib/packages.sh

work=/mesa/$1
prefix=/opt/mesa-$1
architecture=$(dpkg --print-architecture)

in_checkout() {
    git -C "$work/checkout" -c user.name=check-series -c user.email=root@localhost "$@"
}

apply_series() {
    if ! in_checkout rev-parse --verify --quiet plain >/dev/null 2>&1; then
        rm -rf "$work/checkout" "$work/source"
        mkdir "$work/checkout"
        tar --extract --file "$work/source.tar.xz" --directory "$work/checkout" --strip-components=1
        in_checkout init --quiet
        in_checkout add --all --force
        in_checkout commit --quiet --message Mesa
        # Mesa is built in a second git work tree, $work/source. Every run resets
        # $work/checkout and applies the patches again, which gives all patched
        # files a new modification time. Checking the result out in $work/source
        # changes only the files whose content differs, so rebuilds are short.
        in_checkout worktree add --quiet --detach ../source
        in_checkout tag plain
    fi
    rm -rf "$work/checkout/.git/rebase-apply"
    in_checkout reset --quiet --hard plain
    scripts/series "$work/checkout" "$work/patches"
    in_checkout am "$work"/patches/*.patch
}

# Usage: build_mesa COMMIT
# Builds Mesa at that commit with assertions on. Optimisation is off, which halves
# the build time.
build_mesa() {
    git -C "$work/source" checkout --force --detach "$1"
    [ -f "$work/build/build.ninja" ] ||
        meson setup "$work/build" "$work/source" --prefix="$prefix" --libdir=lib \
            -Doptimization=0 -Ddebug=false -Db_ndebug=false \
            -Dgallium-drivers=crocus,iris -Dvulkan-drivers=intel_hasvk -Dplatforms=x11 \
            -Dglvnd=enabled -Ddraw-use-llvm=false -Dvideo-codecs=
    ninja -C "$work/build"
}

# Builds our tests and the GPU simulator, and puts symbolic links to the newly built Mesa's
# libraries into the folder in which the simulator is installed. The tests expect Mesa and the
# simulator in one folder, because that is how scripts/setup installs them.
stage_for_tests() {
    [ -f "$work/tests/build.ninja" ] || meson setup "$work/tests" -Dother-mesa="$work/source"
    rm -rf "$work/tests/stage"
    meson install -C "$work/tests" --destdir stage
    ln --symbolic "$prefix"/lib/* "$prefix/share/glvnd/egl_vendor.d/50_mesa.json" \
        "$(dirname "$(find "$work/tests/stage" -name libcrocus-sim.so)")"
}

install_debian_packages build driver series
apply_series

if [ "$2" = each-patch ]; then
    mapfile -t commits < <(in_checkout rev-list --reverse plain..HEAD)
    for commit in "${commits[@]}"; do
        build_mesa "$commit"
    done
    echo "Mesa builds after each of the ${#commits[@]} patches"
    exit
fi

build_mesa "$(in_checkout rev-parse HEAD)"
meson install -C "$work/build" --no-rebuild --quiet
stage_for_tests

tests=(tests/piglit tests/series/check_whole_mesa.py
    tests/gl/test_gl_{values,front_end,intel,raw,ordering,older,gen12}.py)
# On 32-bit x86, add the tests that depend most on 64-bit and wider arithmetic:
# those of the counter equations, of counters that wrap, and of clock rates.
[ "$architecture" != i386 ] ||
    tests+=(tests/generator/test_generator_values.py tests/gl/test_gl_{long,preemption}.py)
# Leave out the tests that need a driver built with a sanitizer, or Debian's stock
# Mesa to compare with. Only scripts/setup provides those.
CROCUS_TEST_BUILD=$work/tests CROCUS_TEST_MESA_SOURCE=$work/source \
    "$python" -m pytest --numprocesses=logical -k 'not asan and not tsan and not stock' "${tests[@]}"
