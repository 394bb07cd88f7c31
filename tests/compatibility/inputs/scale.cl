__kernel void scale(__global const float* x, __global float* y, __local float* spare, float2 line) {
    const size_t index = get_global_id(0);
    y[index] = line.x * x[index] + line.y + EXTRA;
}

__kernel void twice(__global float* x) {
    x[get_global_id(0)] *= 2;
}
