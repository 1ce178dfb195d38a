# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
# Makes and enters Debian 13 roots, for what needs newer tools than the system's.

roots=$cache/roots

# Usage: make_root NAME ARCHITECTURE
make_root() {
    local root=$roots/$1
    [ ! -d "$root" ] || return 0
    [ -n "$(debian_mirror)" ] || as_root apt-get update

    say "Making a Debian 13 root for $2 in $root"
    mkdir -p "$roots"
    as_root rm -rf --one-file-system "$root.part"
    # In its own mount namespace, debootstrap leaves nothing mounted if it is interrupted.
    as_root unshare --mount debootstrap --variant=minbase --arch="$2" trixie "$root.part" "$(debian_mirror)"
    # The root reaches the mirror as this machine does.
    apt-config dump | sed -En '/^Acquire::(https?::|Check-)/p' |
        as_root tee "$root.part/etc/apt/apt.conf.d/90host" >/dev/null
    # Packages must not start their services.
    printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$root.part/usr/sbin/policy-rc.d"
    as_root mv "$root.part" "$root"
}

# Usage: in_root NAME COMMAND...
# Runs the command as root, in the root's /crocus-perf. The mounts end with the command.
# All roots share one ccache, so that a new root does not compile everything again.
in_root() {
    local root=$roots/$1
    shift
    mkdir -p "$roots/ccache"
    # Not chroot: the kernel refuses user namespaces inside one, and Chromium's sandbox needs them.
    # shellcheck disable=SC2016
    as_root unshare --mount sh -ec '
        mount --bind "$1" "$1"
        cd "$1"
        shift
        mkdir -p ccache crocus-perf
        cp --dereference /etc/resolv.conf /etc/hosts etc/
        mount --bind ../ccache ccache
        for each in dev proc sys; do mount --rbind /$each $each; done
        pivot_root . mnt
        umount --lazy /mnt
        cd /crocus-perf
        exec env --ignore-environment HOME=/root LANG=C.UTF-8 CCACHE_DIR=/ccache \
            PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"' sh "$root" "$@"
}
