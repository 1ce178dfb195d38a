# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
# Installs the packages that scripts/packages.txt lists. On systems other than
# Debian 12 and 13, it only tells the user what is missing.

# Prints "bookworm" on Debian 12, "trixie" on Debian 13, and nothing on any other
# system.
debian_release() (
    # shellcheck disable=SC1091
    [ -r /etc/os-release ] && . /etc/os-release
    case ${ID:-}-${VERSION_CODENAME:-} in
    debian-bookworm | debian-trixie) echo "$VERSION_CODENAME" ;;
    esac
)

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "there is no sudo; as root, run: $*"
    fi
}

# Usage: listed_packages USE...
# Prints the packages that scripts/packages.txt lists for any of these uses, such as
# "build" or "test". Each line has the Debian package's name, and what to look for on
# other systems: cmd:COMMAND, pc:PKG_CONFIG_MODULE or py:PYTHON_MODULE.
listed_packages() {
    awk -v uses=" $* " '!/^#/ && NF && index(uses, " " $2 " ") { print $1, $3 }' scripts/packages.txt
}

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

apt_install() {
    # First finish any installation that was interrupted, since apt-get refuses to
    # run until then.
    as_root env DEBIAN_FRONTEND=noninteractive dpkg --configure --pending
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$@"
}

install_debian_packages() {
    local package missing=()
    while read -r package _; do
        is_installed "$package" || missing+=("$package")
    done < <(listed_packages "$@")
    [ ${#missing[@]} -gt 0 ] || return 0

    say "Installing Debian's packages: ${missing[*]}"
    as_root apt-get update
    # Debian 13 has no packages of RenderDoc and gfxreconstruct, so install Debian
    # 12's, which work there.
    local older=() current=()
    for package in "${missing[@]}"; do
        case $(debian_release)-$package in
        trixie-librenderdoc | trixie-gfxreconstruct) older+=("$package") ;;
        *) current+=("$package") ;;
        esac
    done
    if [ ${#older[@]} -gt 0 ]; then
        download_from deb bookworm download "${older[@]}"
        missing=("${current[@]}" "$cache"/incoming/*.deb)
    fi
    apt_install "${missing[@]}"
}

# Installs gcc-multilib, which is needed only to profile 32-bit programs. As that is optional, this
# gives up if apt would have to remove a package, such as a cross-compiler, to install it.
install_32_bit_compiler() {
    [ "$(dpkg --print-architecture)" = amd64 ] && ! is_installed gcc-multilib || return 0
    say "Installing Debian's package gcc-multilib, to profile 32-bit programs"
    (as_root apt-get update && apt_install --no-remove gcc-multilib) ||
        say "gcc-multilib was not installed, so 32-bit programs cannot be profiled"
}

has_recent_meson() {
    local version
    version=$(meson --version 2>/dev/null) && printf '1.1\n%s\n' "$version" | sort --check=quiet --version-sort
}

has_recent_wayland_protocols() {
    pkg-config --atleast-version=1.38 wayland-protocols 2>/dev/null
}

passes_check() {
    case $1 in
    cmd:*) command -v "${1#*:}" ;;
    pc:*) pkg-config --exists "${1#*:}" ;;
    py:*) "$python" -c "import ${1#*:}" ;;
    esac >/dev/null 2>&1
}

name_missing_packages() {
    local package check missing=()
    local -A kinds=([cmd]="the command" [pc]="the development files of" [py]="the Python module")
    has_recent_meson || missing+=("Meson 1.1 or later")
    [[ " $* " != *" driver "* ]] || has_recent_wayland_protocols ||
        missing+=("wayland-protocols 1.38 or later")
    while read -r package check; do
        passes_check "$check" || missing+=("${kinds[${check%%:*}]} ${check#*:} (Debian's $package)")
    done < <(listed_packages "$@")
    [ ${#missing[@]} -gt 0 ] || return 0

    die "packages are installed for you only on Debian 12 and 13. Install these, then run this again:
$(printf '  %s\n' "${missing[@]}")"
}
