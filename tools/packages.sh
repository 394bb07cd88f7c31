# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages behind each entry script, and their installation. Source this file.

# The system's default Clang, except that Debian 12's is too old for the rewriter.
clang_suffix=
if grep -qsE '^(12|bookworm)' /etc/debian_version; then
    clang_suffix=-15
fi

build_packages=(
    g++ cmake ninja-build
    opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd openmpi-bin
    libcli11-dev libdw-dev libfast-float-dev libfmt-dev libpng-dev libxxhash-dev nlohmann-json3-dev
    libgif-dev libgmp-dev libsdl2-dev libzip-dev
    "libclang$clang_suffix-dev" "libclang-cpp${clang_suffix#-}-dev" "llvm$clang_suffix-dev"
)
python_packages=(
    pybind11-dev python3-dev python3-numpy python3-pip python3-setuptools python3-venv python3-wheel
)
packaging_packages=(
    "${python_packages[@]}" dpkg-dev file
)
test_packages=(
    "${packaging_packages[@]}" bash-completion fish gdb git make mandoc pkgconf zsh
    "clang$clang_suffix"
    ocl-icd-opencl-dev
    libgmock-dev libgtest-dev libmpfr-dev
    python3-pandas python3-pyopencl python3-pytest python3-pytest-xdist python3-sklearn
    python3-pil xdotool xvfb
)
bench_packages=(
    libboost-dev libclblast1 oclgrind
)
# Only bench/run needs these: a peer and data.
peer_packages=(
    dataset-fashion-mnist libopenblas0-pthread
)
fuzz_packages=(
    clang-16 libclang-rt-16-dev
)
windows_packages=(
    dpkg-dev g++-mingw-w64-x86-64-posix googletest make wine wine64
    python3-numpy python3-pil python3-pytest xdotool xvfb
)
lint_packages=(
    clang-format clang-tidy-22 flake8 mypy shellcheck
)

# apt_as_root ARGUMENT...: standard input may hold the user's data, and standard output is for results.
apt_as_root() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" </dev/null >&2
}

# install_missing PACKAGE...: installs those that are absent, and says which.
install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "note: this is not Debian; the build needs the equivalents of: $*" >&2
        return
    fi
    local installed package missing=()
    installed=$(dpkg-query --show --showformat '${db:Status-Status}:${Package} ' "$@" 2>/dev/null || true)
    for package; do
        [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "installing: ${missing[*]}" >&2
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        echo "error: installing packages needs root, and there is no sudo here" >&2
        echo "  help: as root, run: apt-get install ${missing[*]}" >&2
        return 1
    fi
    apt_as_root update && apt_as_root install --no-install-recommends "${missing[@]}"
}

# download_sources PACKAGE...: unpacks source packages into the current folder. apt gets lists of its own there,
# since a system seldom names any sources.
download_sources() {
    mkdir -p apt/lists/partial apt/parts
    cp /etc/apt/sources.list{,.d/debian.sources,.d/ubuntu.sources} apt/parts 2>/dev/null || true
    sed -i -E '/^deb /s/deb/deb-src/; s/^Types:.*/Types: deb-src/' apt/parts/*
    local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/apt/parts"
        -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt" -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update && "${apt[@]}" source "$@" >/dev/null
}

# download_package PACKAGE: into the current folder. apt's lists may be absent or out of date.
download_package() {
    apt-get download -qq "$1" 2>/dev/null || { apt_as_root update && apt-get download -qq "$1"; }
}
