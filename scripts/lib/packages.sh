# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
# Installs what scripts/packages.txt lists, or names what is missing.

# Prints "bookworm" or "trixie", or nothing on any other system.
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

# Prints the package and the check of each entry that has one of these uses.
listed_packages() {
    awk -v uses=" $* " '!/^#/ && NF && index(uses, " " $2 " ") { print $1, $3 }' scripts/packages.txt
}

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

apt_install() {
    # This finishes an installation that was interrupted.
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
    # Debian 13 has no RenderDoc, but Debian 12's package installs there.
    if [ "$(debian_release)" = trixie ] && [[ " ${missing[*]} " = *" librenderdoc "* ]]; then
        download_from deb bookworm download librenderdoc
        package=$(echo "$cache"/incoming/*.deb)
        missing=("${missing[@]/#librenderdoc/"$package"}")
    fi
    apt_install "${missing[@]}"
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
