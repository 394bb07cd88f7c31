"""What the C++ compiler says to a mistake in calling an algorithm."""
from programs import ROOT, run

LAMBDAS = b"""
#include <cleat/copy_if.hpp>
#include <cleat/transform.hpp>

auto misuse(const cleat::Queue& queue, const cleat::Buffer<float>& data, float limit) {
    cleat::transform(queue, data, data, [](auto x) { return 2 * x; });
    return cleat::copy_if(queue, data, data, [=](float x) { return x > limit; });
}
"""


def test_a_lambda_for_an_expression_gets_one_error_that_says_what_to_write():
    done = run("c++", "-std=c++20", "-fsyntax-only", "-I", ROOT / "include", "-xc++", "-", stdin=LAMBDAS,
               env={"LC_ALL": "C"})
    errors = [line for line in done.stderr.splitlines() if "error:" in line]
    assert len(errors) == 2 and all("write OpenCL C in a string" in line for line in errors), done.stderr
