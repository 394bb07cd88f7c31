__kernel void blend(__global const int* x, __global int* y, __global int* z, __local int* spare, int factor,
                    ulong first, ulong size) {
    const size_t index = get_global_id(0);
    if (index < size) {
        y[index] += factor * x[index];
        z[index] = (int)(first + index);
    }
}
