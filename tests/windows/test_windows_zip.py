"""The zip runs where it is unpacked, with nothing that Windows lacks."""
import re
import shutil

import pytest
from programs import BUILD, CLEAT, output_of

OF_WINDOWS = re.compile(r"(advapi32|gdi32|imm32|kernel32|msvcrt|ole32|oleaut32|shell32|user32|version|winmm"
                        r"|api-ms-win-crt-.*)\.dll")
WINE = ("env", "--unset=WINEPATH", "wine")


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zip") / "Moje nástroje"
    version = output_of(CLEAT, "--version").split()[1]
    shutil.unpack_archive(BUILD / f"cleat-{version}-windows-x64.zip", folder)
    return next(folder.iterdir())


def test_it_has_every_library_that_it_needs(unpacked):
    files = {path.name.lower(): path for path in (unpacked / "bin").iterdir()}
    headers = output_of("x86_64-w64-mingw32-objdump", "--private-headers", *files.values())
    needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers)}
    assert {"libgmp-10.dll", "libpng16.dll"} <= needed and "sdl2.dll" in files
    assert {name for name in needed if not OF_WINDOWS.fullmatch(name)} <= files.keys()


def test_the_command_runs_an_example(unpacked):
    output_of(*WINE, "bin/cleat.exe", "carve", r"examples\data\coaster.nc", "--out", "part.png",
              *(f"--tool=T{number}=flat:3" for number in range(1, 5)), cwd=unpacked)
    assert (unpacked / "part.png").read_bytes().startswith(b"\x89PNG")


def test_a_c_program_builds_and_runs(unpacked):
    loader = re.search(r"OpenCL_LIBRARY:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]
    output_of("x86_64-w64-mingw32-gcc-posix", "examples/from_c/main.c", "-Iinclude", "-Llib", "-lcleat-c",
              f"-I{BUILD}/libraries/Library/include", loader, "-o", "bin/from_c.exe", cwd=unpacked)
    output_of(*WINE, "bin/from_c.exe", cwd=unpacked)
