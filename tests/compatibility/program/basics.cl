#include "line.cl"

__kernel void number(__global int* out, int first) {
    out[get_global_id(0)] = first + (int)get_global_id(0);
}

__kernel void take_each_kind(__global float* out, __constant float* table, __local float* spare, Line line,
                             float4 vector, float4 array, float wrapped, uchar small, int choice) {
    spare[0] = table[1];
    out[0] = spare[0] + line.slope + line.offset + vector.w + array.x + wrapped + small + choice;
}

__kernel void take_double(__global double* out, double value) {
    out[0] = value;
}

__kernel void add_lanes(__global const float2* pairs, __global float* out) {
    out[get_global_id(0)] = pairs[get_global_id(0)].x + pairs[get_global_id(0)].y;
}

__kernel void read_pixel(__read_only image2d_t image, sampler_t sampler, __global float* out) {
    out[0] = read_imagef(image, sampler, (int2)(1, 0)).y;
}
