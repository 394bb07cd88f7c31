"""The program in program/ builds on the installed library in both documented ways, and runs."""
import os
import shutil

import pytest
from programs import BUILD, output_of
from released import HERE


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output_of("cmake", "--install", BUILD, "--component", "library", "--prefix", folder)
    return folder


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(HERE / "program", tmp_path / "program")


def test_with_cmake(prefix, project):
    output_of("cmake", "-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", project / "build")
    assert output_of(project / "build" / "released", cwd=project) == "0 failures\n"


def test_with_pkg_config(prefix, project):
    output_of("make", cwd=project, env={"PKG_CONFIG_PATH": str(next(prefix.rglob("cleat.pc")).parent),
                                        "PATH": f"{prefix}/bin:{os.environ['PATH']}"})
    assert output_of(project / "released", cwd=project) == "0 failures\n"
