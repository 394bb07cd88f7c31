"""Each fault in faulty/ is named at its line, and silent/ gives no finding and the same results."""
import pytest
from checked import HERE, checked, marked_lines, native, reported_lines, require


def assert_faults_are_named(name, options="", **keywords):
    path = HERE / "faulty" / f"{name}.cl"
    done = checked("run_kernels.py", path, options, **keywords)
    assert reported_lines(done) == marked_lines(path.read_text()), done.stderr
    assert (done.returncode, done.report["unchecked"]) == (3, [])


def assert_silent(name, options):
    path = HERE / "silent" / f"{name}.cl"
    done = checked("run_kernels.py", path, options)
    assert (done.returncode, done.findings, done.report["unchecked"]) == (0, [], []), done.stderr
    assert done.stdout == native("run_kernels.py", path, options).stdout


@pytest.mark.parametrize("name", ["images", "uninitialized", "variables", "races", "barriers"])
def test_faults_are_named_at_their_lines(name):
    assert_faults_are_named(name)


def test_a_variable_is_named_with_its_declaration():
    done = checked("run_kernels.py", HERE / "faulty" / "variables.cl")
    [finding] = [finding for finding in done.findings if "'gain'" in finding["message"]]
    assert finding["message"] == "kernel 'without_values' read the variable 'gain' before it had a value"
    assert (finding["count"], finding["details"][0]["text"]) == (1, "gain by work-item 77")
    assert (finding["sites"][1]["role"], finding["sites"][1]["text"]) == ("declared", "float gain;")


def test_bad_addresses_are_named_at_their_lines():
    # These kernels race too, since their bad accesses need no care.
    assert_faults_are_named("bounds", checks="bounds,uninitialized,barriers")


def test_opencl_c_2_has_the_same_checks():
    require("generic")
    assert_faults_are_named("generic", "-cl-std=CL2.0")
    assert_silent("generic", "-cl-std=CL2.0")


@pytest.mark.parametrize("name, options",
                         [("memory", ""), ("variables", ""), ("language", "-cl-std=CL1.1"),
                          ("barriers", "-Werror")])
def test_correct_kernels_are_silent_and_keep_their_results(name, options):
    assert_silent(name, options)
