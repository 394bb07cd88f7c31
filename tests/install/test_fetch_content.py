"""The library alone, and then with the command, from a git URL."""
import json
import shutil

import pytest
from consuming import SUM_OF_SQUARES, build_with_cmake, copy_consumer
from programs import HAS_REWRITER, ROOT, output_of, run


def publish(folder):
    """The URL of a repository that holds the sources as they are now, committed or not."""
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", "build", "build-*"))
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
    output_of(*git, "init", "--initial-branch=main")
    output_of(*git, "add", "--all")
    output_of(*git, "commit", "--no-verify", "--message=Publish")
    return folder.as_uri()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A user's project that has fetched cleat and built it. The tests add to this build, in their order."""
    folder = tmp_path_factory.mktemp("fetching")
    consumer = copy_consumer(folder)
    build_with_cmake(consumer, f"-DCLEAT_URL={publish(folder / 'cleat.git')}", "-DCLEAT_INSTALL=ON",
                     "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0")
    return consumer


def install(project, folder):
    """Returns the prefix, which has moved since."""
    output_of("cmake", "--install", project / "build", "--prefix", folder / "prefix")
    return (folder / "prefix").rename(folder / "my tools")


def test_fetched_library_needs_nothing_of_the_command_and_installs_on_request(project, tmp_path):
    assert output_of(project / "build" / "squares") == SUM_OF_SQUARES
    settings = (project / "build" / "CMakeCache.txt").read_text()
    assert "fmt_DIR:" in settings and "CMAKE_BUILD_TYPE:STRING=\n" in settings
    for unwanted in ("CLANG", "LLVM", "SDL2", "MPI_CXX", "CLI11", "PNG_", "GTest"):
        assert unwanted not in settings

    prefix = install(project, tmp_path)
    assert [path.name for path in prefix.rglob("*.a")] == ["libcleat.a"]
    assert [path.name for path in (prefix / "bin").iterdir()] == ["cleat-embed"]
    program = build_with_cmake(copy_consumer(tmp_path), f"-DCMAKE_PREFIX_PATH={prefix}")
    assert output_of(program) == SUM_OF_SQUARES


def test_fetched_command_sums_and_checks_without_its_sources(project, tmp_path):
    program = shutil.copy(build_with_cmake(project, "-DCLEAT_BUILD_COMMAND=ON"), tmp_path)
    cleat = install(project, tmp_path) / "bin" / "cleat"
    shutil.rmtree(project)

    assert json.loads(output_of(cleat, "sum", "--iota", "1000", "--json"))["sum"] == 500500
    done = run(cleat, "check", "--checks", "host", "--", program)
    assert (done.returncode, done.stdout) == (0, SUM_OF_SQUARES), done.stderr
    if HAS_REWRITER:
        done = run(cleat, "run", "squares.cl", "--check", "--length", "out=10", "--range", "11",
                   cwd=copy_consumer(tmp_path))
        assert done.returncode == 3 and "wrote past the end of 'out'" in done.stderr
