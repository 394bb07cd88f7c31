"""Configuring says why a Clang cannot be used."""
import pytest
from programs import ROOT, run

VERSION_FILE = "include/clang/Basic/Version.inc"


def configure(folder, version, missing=None):
    """With a folder that looks like a Clang."""
    root = folder / "llvm"
    for name in {VERSION_FILE, "include/llvm/ADT/StringRef.h", "lib/libclang-cpp.so", "lib/libLLVM.so",
                 f"lib/clang/{version}/include/opencl-c-base.h"}:
        if not (missing and missing in name):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(f"#define CLANG_VERSION_MAJOR {version}\n")
    (folder / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.25)\nproject(search NONE)\n"
                                           f'include("{ROOT}/cmake/CleatClang.cmake")')
    return run("cmake", "-S", folder, "-B", folder / "build", f"-DCLEAT_CLANG_ROOT={root}")


@pytest.mark.parametrize("version", [15, 22])
def test_the_oldest_and_the_newest_are_taken(tmp_path, version):
    done = configure(tmp_path, version)
    assert done.returncode == 0 and f"Found Clang: {tmp_path}/llvm" in done.stdout, done.stderr


@pytest.mark.parametrize("version, missing, problem", [
    (14, None, "is Clang 14"),
    (23, None, "is Clang 23"),
    (19, VERSION_FILE, "has no headers of Clang"),
    (19, "clang-cpp", "package libclang-cpp19-dev"),
    (19, "libLLVM", "package llvm-19-dev"),
    (19, "StringRef", "package llvm-19-dev"),
    (19, "opencl-c-base", "package libclang-common-19-dev"),
])
def test_any_other_is_refused_with_the_reason(tmp_path, version, missing, problem):
    done = configure(tmp_path, version, missing)
    assert done.returncode == 1 and "need Clang 15 to 22" in done.stderr and problem in done.stderr
