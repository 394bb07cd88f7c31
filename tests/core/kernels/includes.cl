// Semicolons; "quotes", back\slashes and ${braces} are embedded as they are.
#ifdef NEVER_DEFINED
#include "part.cl"
#else
#include "part.cl"
#endif
#include "part.cl"

__kernel void answer(__global int* out) {
#ifdef BREAK_MAIN
    out[0] = undeclared_in_main;
#endif
    out[0] = from_part() + 2;
}
