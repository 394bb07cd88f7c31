"""The checker in programs whose threads share queues, kernels and buffers: the library's own tests."""
import pytest
from checking import check
from programs import BUILD

THREADED_TESTS = {
    "core_test": "Queues.ServeSeveralThreads*:Queues.LetSeveralThreads*:Queues.WaitForEachOther",
    "flow_test": "*ArraysChangeInPlaceOnOneDeviceOrSeveral*",
}


@pytest.mark.parametrize("name", THREADED_TESTS)
def test_threads_get_their_results_and_no_finding(name):
    done = check(BUILD / "tests" / "bin" / name, f"--gtest_filter={THREADED_TESTS[name]}",
                 options=["--fail-on", "warning"])
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.report["kernels"], "it launched no kernel"
