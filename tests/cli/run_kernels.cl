#ifndef OFFSET
#define OFFSET 0
#endif

__kernel void axpy(__global const float* a, __global const int* b, __global float* c, float gain, int n) {
    const int index = get_global_id(0);
    if (index < n) {
        c[index] = gain * a[index] + b[index] + OFFSET;
    }
}

__kernel void shift(__global float3* points, float3 by) {
    points[get_global_id(0)] += by;
}

__kernel void group_sums(__global const long* values, __global long* sums, __local long* tile) {
    tile[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t item = 0; get_local_id(0) == 0 && item < get_local_size(0); ++item) {
        sums[get_group_id(0)] += tile[item];
    }
}

__kernel void coordinates(__global uchar* picture) {
    picture[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        10 * get_global_id(1) + get_global_id(0);
}
