# shellcheck shell=bash disable=SC2034
# The packages behind each entry script, as Debian and Ubuntu name them, and their installation. Source this file.

# The system's default Clang, except that Debian 12's is too old for the rewriter.
clang_suffix=
if grep -qsE '^(12|bookworm)' /etc/debian_version; then
    clang_suffix=-15
fi

build_packages=(
    g++ cmake ninja-build
    opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd openmpi-bin
    libcli11-dev libdw-dev libfast-float-dev libfmt-dev libpng-dev libxxhash-dev nlohmann-json3-dev
    libgif-dev libgmp-dev libsdl2-dev
    "libclang$clang_suffix-dev" "libclang-cpp${clang_suffix#-}-dev" "llvm$clang_suffix-dev"
)
packaging_packages=(
    dpkg-dev file
)
test_packages=(
    "${packaging_packages[@]}" bash-completion fish git make mandoc pkgconf zsh
    "clang$clang_suffix"
    ocl-icd-opencl-dev
    libgmock-dev libgtest-dev libmpfr-dev librapidcheck-dev
    python3-numpy python3-pyopencl python3-pytest
    python3-pil xdotool xvfb
)
bench_packages=(
    libboost-dev libclblast1 oclgrind
)
# What Mesa's OpenCL package needs. That one is unpacked, not installed.
rusticl_packages=(
    libclang-cpp15 libclc-15 libdrm-amdgpu1 libdrm-nouveau2 libdrm-radeon1 libelf1 libexpat1 libllvmspirvlib15
    libsensors5
)
# Only bench/run needs these: a peer and data.
peer_packages=(
    dataset-fashion-mnist libopenblas0-pthread
)
fuzz_packages=(
    clang-16 libclang-rt-16-dev
)
lint_packages=(
    clang-format clang-tidy-22 flake8 shellcheck
)

# install_missing PACKAGE...: installs those that are absent, and says which.
install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "note: this is not Debian; the build needs the equivalents of: $*" >&2
        return
    fi
    local installed package missing=() as_root=()
    installed=$(dpkg-query --show --showformat '${db:Status-Status}:${Package} ' "$@" 2>/dev/null || true)
    for package; do
        [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "installing: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "error: installing packages needs root, and there is no sudo here" >&2
            echo "  help: as root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    # Standard input may hold the user's data, and standard output is for results.
    "${as_root[@]}" apt-get update -qq </dev/null >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}
