__kernel void square(__global const uint* in, __global uint* out) {
    const size_t index = get_global_id(0);
    out[index] = in[index] * in[index];
}
