typedef float real;
typedef struct {
    float3 position;
    int kind;
} Particle;

__kernel void scale(__global float* values, float gain) {
    values[get_global_id(0)] *= gain;
}

__kernel void store_integers(__global long* out, char tiny, uint count, long wide) {
    out[0] = tiny;
    out[1] = count;
    out[2] = wide;
}

__kernel void reverse(__global int* values, __local int* tile) {
    tile[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}

__kernel void look_up(__constant int* table, __global int* out) {
    out[0] = table[1];
}

__kernel void shift(__global float4* points, float4 by) {
    points[get_global_id(0)] += by;
}

__kernel void flatten(__global float3* points) {
    points[get_global_id(0)].z = 0;
}

__kernel void halve(__global real* values, real divisor) {
    values[get_global_id(0)] /= divisor;
}

__kernel void kind_of(__global const Particle* particles, __global int* kinds) {
    kinds[get_global_id(0)] = particles[get_global_id(0)].kind;
}
