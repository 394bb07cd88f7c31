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


TYPES = """
#include <cleat/cleat.hpp>
struct Plain { int a; float b; };
struct Known { int a; float b; };
CLEAT_STRUCT(Known, a, b);

void misuse(const cleat::Queue& queue, const cleat::Buffer<Plain>& plain, const cleat::Buffer<Known>& known,
            const cleat::Buffer<float>& floats, const cleat::Buffer<std::array<float, 3>>& triples) {
    cleat::inclusive_scan(queue, plain, plain);
    cleat::fill(queue, triples, {});
    cleat::sort(queue, known);
    cleat::gather(queue, known, floats, known);
    cleat::sum(queue, floats, cleat::DeviceValue<long>{queue});
}
"""


def test_each_type_that_cannot_work_gets_one_error_that_says_what_can():
    done = run("c++", "-std=c++20", "-fsyntax-only", "-I", ROOT / "include", "-xc++", "-",
               stdin=TYPES.encode(), env={"LC_ALL": "C"})
    errors = [line for line in done.stderr.splitlines() if "error:" in line]
    advice = ["CLEAT_STRUCT describes", "CLEAT_STRUCT describes", "cleat::sort_by()", "have to be integers",
              "as a float or a double"]
    assert len(errors) == len(advice), done.stderr
    assert all(sum(text in line for line in errors) == advice.count(text) for text in advice), done.stderr
