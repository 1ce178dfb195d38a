# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
# Downloads packages and sources from other Debian releases, through the mirror
# that this machine already uses. apt's source list and package lists for that are
# kept in a private folder, so the system's apt settings do not change.

private_apt_options=()

# Runs apt-get with the source list in $cache/apt instead of the system's. apt-get is also told that
# no packages are installed. Otherwise, asked for a package from an older Debian release, it would
# prefer the newer version that this system has.
private_apt() {
    apt-get -o Dir::Etc::SourceList="$cache/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$cache/apt/lists" -o Dir::Cache="$cache/apt" \
        -o Dir::State::Status=/dev/null -o APT::Sandbox::User="$(id -un)" \
        "${private_apt_options[@]}" "$@"
}

debian_mirror() {
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

# Usage: download_from deb|deb-src SUITE APT_GET_ARGUMENT...
# Empties $cache/incoming, and runs apt-get there to download files from SUITE.
download_from() {
    local kind=$1 suite=$2
    shift 2
    [ -n "$(debian_mirror)" ] || as_root apt-get update
    rm -rf "$cache/incoming"
    mkdir -p "$cache/incoming" "$cache/apt/lists/partial" "$cache/apt/archives/partial"
    echo "$kind $(debian_mirror) $suite main" >"$cache/apt/sources.list"
    private_apt update && (cd "$cache/incoming" && private_apt --target-release "$suite" "$@")
}

# Installs a package whose version in Debian 12 is too old to build Mesa. On
# Debian 12 it comes from the backports, and on Debian 13 from the release itself.
install_recent() {
    local package=$1
    if [ "$(debian_release)" = bookworm ]; then
        say "Installing $package from Debian's backports"
        download_from deb bookworm-backports download "$package"
        package=$(echo "$cache"/incoming/*.deb)
    else
        say "Installing Debian's package: $package"
    fi
    as_root apt-get update
    apt_install "$package"
}

install_meson() {
    has_recent_meson && return
    install_recent meson
    hash -r
    has_recent_meson || die "the first meson on PATH, $(command -v meson), is older than 1.1; remove it from PATH or upgrade it"
}

install_wayland_protocols() {
    has_recent_wayland_protocols || install_recent wayland-protocols
}

# Usage: has_hash FILE SHA256
has_hash() {
    echo "$2  $1" | sha256sum --check --status 2>/dev/null
}

# Usage: download_mesa VERSION SHA256 SUITE SOURCE_PACKAGE
# Downloads a Mesa release to $cache/mesa-VERSION.tar.xz, and checks its hash. It
# comes from Debian's source package, which holds Mesa's own archive unchanged.
download_mesa() {
    local archive=$cache/mesa-$1.tar.xz
    has_hash "$archive" "$2" && return
    say "Downloading the source of Mesa $1"
    download_from deb-src "$3" source --download-only "$4" &&
        mv "$cache"/incoming/mesa_*.orig.tar.xz "$archive" && has_hash "$archive" "$2"
}

# Usage: fetch_release VERSION
# Downloads one of the Mesa releases that the patch series is tested with.
fetch_release() {
    case $1 in
    25.0.7) download_mesa "$1" "$(wrap_value source_hash)" trixie mesa ;;
    26.1.6) download_mesa "$1" 5296b88a0f1e012e2cb9ada150a2bbadf728ca81e5a4fb2ab43c83a4d2158606 \
        trixie-backports mesa=26.1.6-1~bpo13+1 ;;
    esac
}

# Puts Mesa's source archive into Meson's package cache. It is not an error if
# Debian no longer has that version, because Meson then downloads the archive
# itself.
fetch_mesa_archive() {
    local name
    name=$(wrap_value source_filename)
    has_hash "subprojects/packagecache/$name" "$(wrap_value source_hash)" && return

    fetch_release 25.0.7 || return 0
    mkdir -p subprojects/packagecache
    cp "$cache/$name" subprojects/packagecache/
}

# Usage: unpack_packages FOLDER SUITE PACKAGE...
# Downloads packages of the Debian release SUITE, and unpacks them into
# $cache/FOLDER without installing them. Does nothing if that folder exists.
unpack_packages() {
    local folder=$1 suite=$2 package
    shift 2
    [ -d "$cache/$folder" ] && return

    say "Downloading $folder from Debian, for the tests; it is unpacked, not installed"
    download_from deb "$suite" download "$@"
    for package in "$cache"/incoming/*.deb; do
        dpkg-deb --extract "$package" "$cache/incoming/root"
    done
    mv "$cache/incoming/root" "$cache/$folder"
}

# Downloads and unpacks Debian's 32-bit drivers and programs with their dependencies, to test the
# profiling of 32-bit programs. Nothing is installed, so i386 need not be enabled as an architecture
# in the system's dpkg.
fetch_32_bit_programs() {
    local package i386=(-o APT::Architecture=i386 -o APT::Architectures=i386)
    [ "$(dpkg --print-architecture)" = amd64 ] && [ ! -d "$cache/i386-programs" ] || return 0

    say "Downloading 32-bit programs from Debian, for the tests; they are unpacked, not installed"
    private_apt_options=("${i386[@]}" -o Dir::Cache::Archives="$cache/incoming")
    download_from deb "$(debian_release)" install --download-only --yes --no-install-recommends \
        libegl1 libgl1-mesa-dri mesa-utils-bin mesa-vulkan-drivers vulkan-tools
    private_apt_options=()
    for package in "$cache"/incoming/*.deb; do
        dpkg-deb --extract "$package" "$cache/incoming/root"
    done
    mv "$cache/incoming/root" "$cache/i386-programs"
    rm -rf "$cache/incoming"
}

fetch_stock_mesas() {
    local suite=trixie common=(libegl-mesa0 libgbm1 libdrm2 libdrm-amdgpu1 libdrm-intel1)
    [ "$(debian_release)" = trixie ] || suite=bookworm-backports
    unpack_packages stock-25.0.7 $suite "${common[@]}" mesa-libgallium
    unpack_packages drm-shim-25.0.7 $suite mesa-drm-shim
    # The tests compare our driver's GPU counter values with those of an unpatched Mesa. Besides
    # Mesa 25.0.7 they need 22.3.6, because 25.0.7 decodes the hardware counters of Gen8 to Gen11
    # wrongly.
    unpack_packages stock-22.3.6 bookworm "${common[@]}" \
        libgl1-mesa-dri libglapi-mesa libllvm15 libdrm-nouveau2 libdrm-radeon1
}
