#include "square.cl"

__kernel void squares(__global int* out) {
    const int i = (int)get_global_id(0);
    out[i] = square(i);
}
