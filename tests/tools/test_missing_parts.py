"""A run of the tests cannot pass in CI with a part missing."""
import shutil
import sys

import pytest
from programs import ROOT, output_of, run

PYTEST_FILE = """import pytest
def test_runs(): print("word " * 5000)
def test_does_not(): pytest.skip("{reason}")
"""
PYTEST = f"{sys.executable} -B -m pytest -c {ROOT}/setup.cfg -s test_case.py"


def run_tests(folder, tests, ci="true", name="default"):
    (folder / "CTestTestfile.cmake").write_text(tests)
    (folder / "tools").symlink_to(ROOT / "tools")
    return run("bash", "-c", f"source tools/testing.sh && run_tests . {name}", cwd=folder, env={"CI": ci})


@pytest.mark.parametrize("ci, test, reason, fails", [
    ("true", "test_shared_jobs", "/shared/carve is absent", False),
    ("true", "test_shared_jobs", "no reason", True),
    ("true", "test_other", "/shared/carve is absent", True),
    ("", "test_other", "no reason", False),
])
def test_one_skipped_case_in_a_pytest_file(tmp_path, ci, test, reason, fails):
    (tmp_path / "test_case.py").write_text(PYTEST_FILE.format(reason=reason))
    done = run_tests(tmp_path, f"add_test({test} {PYTEST})", ci)
    assert (done.returncode, f"{test}: {reason}" in done.stderr) == (fails, fails), done.stdout


@pytest.fixture(scope="module")
def skipping_program(tmp_path_factory):
    program = tmp_path_factory.mktemp("googletest") / "skipping"
    source = b'#include <gtest/gtest.h>\nTEST(A, B) { GTEST_SKIP() << "no out-of-order queues"; }'
    output_of("c++", "-xc++", "-", "-o", program, "-lgtest_main", "-lgtest", stdin=source)
    return program


@pytest.mark.parametrize("name, fails", [("rusticl", False), ("intel", True)])
def test_a_skip_of_googletest_is_expected_only_in_its_run(skipping_program, tmp_path, name, fails):
    done = run_tests(tmp_path, f"add_test(Adoption.B {skipping_program})\n"
                     "set_tests_properties(Adoption.B PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)", name=name)
    assert (done.returncode, "Adoption.B: no out" in done.stderr) == (fails, fails), done.stdout


@pytest.mark.parametrize("setting", ["DISABLED ON", "SKIP_RETURN_CODE 0"])
def test_a_test_that_ctest_leaves_out(tmp_path, setting):
    done = run_tests(tmp_path, "add_test(a true)\nadd_test(b true)\n"
                     f"set_tests_properties(b PROPERTIES {setting})")
    assert done.returncode == 1 and "\n  b: " in done.stderr and "\n  a: " not in done.stderr


@pytest.mark.parametrize("driver", ["rusticl", "intel"])
def test_a_driver_that_cannot_be_downloaded(tmp_path, driver):
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    for installer in ("apt-get", "micromamba", "sudo"):
        (tmp_path / installer).symlink_to(shutil.which("false"))
    done = run(tmp_path / "tools/test-driver", driver, env={"PATH": f"{tmp_path}:/usr/bin:/bin"})
    assert done.returncode == 1 and f"error: cannot test on {driver}" in done.stderr
    assert not (tmp_path / "build/drivers" / driver / "unpacked").exists()
