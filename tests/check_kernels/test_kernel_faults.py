"""Each fault in faulty/ is named at its line, and silent/ gives no finding and the same results."""
import pytest
from checked import HERE, checked, marked_lines, native, needs_rewriter, reported_lines

pytestmark = needs_rewriter


@pytest.mark.parametrize("name", ["bounds", "uninitialized", "races", "barriers"])
def test_faults_are_named_at_their_lines(name):
    path = HERE / "faulty" / f"{name}.cl"
    # The kernels of bounds.cl race too, since their bad accesses need no care.
    done = checked("run_kernels.py", path, checks="bounds,uninitialized,barriers" if name == "bounds" else
                   "bounds,uninitialized,races,barriers")
    assert reported_lines(done) == marked_lines(path.read_text()), done.stderr
    assert (done.returncode, done.report["unchecked"]) == (3, [])


@pytest.mark.parametrize("name, options",
                         [("memory", ""), ("language", "-cl-std=CL1.1"), ("barriers", "-Werror")])
def test_correct_kernels_are_silent_and_keep_their_results(name, options):
    path = HERE / "silent" / f"{name}.cl"
    done = checked("run_kernels.py", path, options)
    assert (done.returncode, done.findings, done.report["unchecked"]) == (0, [], []), done.stderr
    assert done.stdout == native("run_kernels.py", path, options).stdout
