// The marked lines are those of the accesses that race.

__kernel void same_element(__global int* out) {
    out[0] = get_global_id(0); // data-race
}

__kernel void across_groups(__global int* out) {
    if (get_local_id(0) == 0) {
        out[0] += 1; // data-race
    }
}

__kernel void stencil_in_place(__global const int* in, __global int* alias) {
    const int id = get_global_id(0);
    const int left = in[max(id - 1, 0)]; // data-race
    alias[id] = left + 1000;             // data-race
}

__kernel void missing_barrier(__global int* out) {
    __local int tile[64];
    const int lane = get_local_id(0);
    tile[lane] = lane;                           // data-race
    out[get_global_id(0)] = tile[63 - lane] + 1; // data-race
}

__kernel void tile_reused_too_early(__global const int* in, __global int* out, __local int* scratch, int n) {
    const int lane = get_local_id(0);
    int sum = 0;
    for (int start = 0; start < n; start += 64) {
        scratch[lane] = in[start + lane]; // data-race
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += scratch[lane ^ 1]; // data-race
    }
    out[get_global_id(0)] = sum;
}

__kernel void wrong_fence(__global int* in, __global int* out) {
    const int id = get_global_id(0);
    in[id] = -id - 1; // data-race
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = in[id ^ 1] + 1; // data-race
}

__kernel void count_read_too_early(__global int* out) {
    __local int count;
    if (get_local_id(0) == 0) {
        count = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count); // data-race
    if (get_local_id(0) == 0) {
        out[get_group_id(0)] = count + 1; // data-race
    }
}

__kernel void same_byte(__global uchar* out) {
    out[get_global_id(0) / 2] = get_global_id(0) + 1; // data-race
}

__kernel void read_before_copy_ends(__global const int* in, __global int* out, __local int* scratch) {
    event_t copied = async_work_group_copy(scratch, in, 64, 0); // data-race
    out[get_global_id(0)] = scratch[63 - get_local_id(0)] + 1;  // data-race
    wait_group_events(1, &copied);
}
