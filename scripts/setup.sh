# shellcheck shell=bash
# What the other scripts share: finding the checkout and preparing a new machine.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Names are Debian's and Ubuntu's.
build_packages=(build-essential cmake git libudev-dev pkg-config python3)
vulkan_packages=(libvulkan1 mesa-vulkan-drivers)
window_packages=(libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)

say() {
    printf 'crumple: %s\n' "$*" >&2
}

fail() {
    say "$*"
    exit 1
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs whichever of the named packages are missing.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "if the next step fails, install this system's equivalents of: $*"
        return
    fi
    local package missing=()
    for package in "$@"; do
        dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null |
            grep -x installed >/dev/null || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        fail "packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}"
    fi
    say "installing ${missing[*]}"
    as_root apt-get update -qq >&2 </dev/null || say "some package lists could not be updated"
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Installs what building and running need, and any further packages named.
prepare() {
    command -v cargo >/dev/null || fail "Rust is missing: get it from https://rustup.rs"
    install_packages "${build_packages[@]}" "${vulkan_packages[@]}" "${window_packages[@]}" "$@"

    local target=${CARGO_TARGET_DIR:-$root/target}
    if ! compgen -G "$target/debug/build/shaderc-sys-*/out/lib*/libshaderc_combined.a" >/dev/null; then
        say "the first build compiles the shader compiler, which takes about ten minutes on two cores." \
            "Later builds reuse it."
    fi
}
