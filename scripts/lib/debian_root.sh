# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
# Creates Debian 13 root file systems and runs commands inside them. They are for
# builds that need newer tools than this system has.

roots=$cache/roots

# Usage: make_root NAME ARCHITECTURE
# Installs a minimal Debian 13 in the folder $roots/NAME, unless that exists.
make_root() {
    local root=$roots/$1
    [ ! -d "$root" ] || return 0
    [ -n "$(debian_mirror)" ] || as_root apt-get update

    say "Making a Debian 13 root for $2 in $root"
    mkdir -p "$roots"
    as_root rm -rf --one-file-system "$root.part"
    # Run debootstrap in its own mount namespace, so that it leaves nothing
    # mounted if it is interrupted.
    as_root unshare --mount debootstrap --variant=minbase --arch="$2" trixie "$root.part" "$(debian_mirror)"
    # Copy this machine's apt settings for proxies and validity checks, so that
    # apt in the new root can reach the same mirror.
    apt-config dump | sed -En '/^Acquire::(https?::|Check-)/p' |
        as_root tee "$root.part/etc/apt/apt.conf.d/90host" >/dev/null
    # This policy-rc.d stops packages from starting their services when they are
    # installed.
    printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$root.part/usr/sbin/policy-rc.d"
    as_root mv "$root.part" "$root"
}

# Usage: in_root NAME COMMAND...
# Runs the command as the root user inside the Debian file system $roots/NAME, in
# its folder /crocus-perf. Everything that is mounted for it goes away when it
# ends. All these file systems share one ccache, so that a new one does not
# compile everything again.
in_root() {
    local root=$roots/$1
    shift
    mkdir -p "$roots/ccache"
    # This uses pivot_root and not chroot. The kernel refuses to create user
    # namespaces inside a chroot, and Chromium's sandbox needs them.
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
