"""What the C++ compiler says to a struct or a pixel that cannot work."""
from programs import ROOT, run

SOURCE = b"""
#include <cleat/image.hpp>
#include <cleat/struct.hpp>

struct Tag {};
struct Tagged : Tag { float x; double y; };
CLEAT_STRUCT(Tagged, x, y);

struct Forgetful { float x[2]; int y; };
CLEAT_STRUCT(Forgetful, x);

struct Linked { int* next; };
CLEAT_STRUCT(Linked, next);

auto triples(const cleat::Queue& queue) { return cleat::Image2D<cleat::Vector<float, 3>>{queue, 1, 1}; }
"""


def test_each_mistake_gets_one_error_that_says_what_to_write():
    done = run("c++", "-std=c++20", "-fsyntax-only", "-I", ROOT / "include", "-xc++", "-", stdin=SOURCE,
               env={"LC_ALL": "C"})
    errors = [line for line in done.stderr.splitlines() if "error:" in line]
    advice = ["list every member of Forgetful", "a member has to be a number", "a pixel is a float"]
    assert len(errors) == 3 and all(any(text in line for line in errors) for text in advice), done.stderr
