# shellcheck shell=sh disable=SC2034 # the lists are for the scripts that source this
# The Debian packages that the project needs, and how to install them, or on macOS their equals.

build_packages="gcc libc6-dev meson ninja-build pkg-config flex bison libcsv-dev libedit-dev \
libjansson-dev libpng-dev libutf8proc-dev libarchive-dev"
view_packages="libsdl2-dev libsdl2-ttf-dev libfontconfig-dev libcgif-dev \
fonts-dejavu-core"
test_packages="locales libcmocka-dev xvfb xdotool x11-xkb-utils parallel zip unzip \
fontconfig g++ mpich libmpich-dev"

web_packages="emscripten meson ninja-build pkg-config flex bison dpkg-dev gcc libc6-dev \
ca-certificates"
# Debian's npm would replace a node from elsewhere.
command -v npm >/dev/null || web_packages="$web_packages npm"

# Shows a command's output only if it fails.
quietly() {
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    return 1
}

# Homebrew's name for a Debian package; nothing if macOS has it, or if its tests do not run there.
formula_of() {
    case $1 in
    meson | flex | bison | parallel) echo "$1" ;;
    pkg-config) echo pkgconf ;;
    libarchive-dev | libcsv-dev | libedit-dev | libpng-dev) echo "${1%-dev}" ;;
    libcgif-dev | libcmocka-dev | libfontconfig-dev | libjansson-dev | libsdl2-dev | \
        libsdl2-ttf-dev | libutf8proc-dev) echo "$1" | sed 's/^lib//; s/-dev$//; s/-/_/' ;;
    esac
}

# Homebrew keeps bison and some libraries out of the search paths, since macOS has old ones.
install_formulae() {
    brew=$(brew --prefix)
    missing=
    for formula in $(for package; do formula_of "$package"; done); do
        [ -d "$brew/opt/$formula" ] || missing="$missing $formula"
        PATH=$brew/opt/$formula/bin:$PATH
        PKG_CONFIG_PATH=$brew/opt/$formula/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    done
    export PKG_CONFIG_PATH CPATH="$brew/include${CPATH:+:$CPATH}" \
        LIBRARY_PATH="$brew/lib${LIBRARY_PATH:+:$LIBRARY_PATH}"
    [ -n "$missing" ] || return 0
    echo "Installing, with Homebrew:$missing" >&2
    # shellcheck disable=SC2086 # a list of words
    quietly brew install $missing && installed=true
}

# Installs those that are missing, and then sets $installed. Without apt or Homebrew it does nothing,
# and a build that fails names the packages.
install_packages() {
    if [ "$(uname)" = Darwin ] && command -v brew >/dev/null; then
        install_formulae "$@"
        return
    fi
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    missing=
    for package; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    as_root=
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    echo "Installing${as_root:+, through sudo}:$missing" >&2
    # One broken repository fails the update, though the others may still serve.
    quietly $as_root apt-get update || true
    # shellcheck disable=SC2086 # a list of words
    quietly $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends $missing && installed=true
}
