__kernel void weigh(__global const int* x, __global const short* y, __global long* out, int weight,
                    ulong first) {
    const size_t index = get_global_id(0);
    out[index] = (long)weight * x[index] + y[index] + (long)(first + index);
}

__kernel void negate(__global int* values, uint size) {
    if (get_global_id(0) < size) {
        values[get_global_id(0)] = -values[get_global_id(0)];
    }
}

__kernel void spread(__global long* twice, __global const short* y, __global int* x, __global short* low) {
    const size_t index = get_global_id(0);
    twice[index] = 2 * x[index];
    low[index] = (short)(x[index] % 100);
    x[index] += y[index];
}
