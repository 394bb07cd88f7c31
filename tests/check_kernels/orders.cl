// Kernels that differ in what their checks can see. None has an error.

__kernel void slot_is_an_address(__global int* spare, __global int* state) {
    spare[atomic_inc(state)] = 1;
}

bool is_last(uint ticket) {
    return ticket == get_num_groups(0) - 1;
}

__kernel void slot_decides_a_branch(__global int* out, __global int* state) {
    __local uint ticket;
    if (get_local_id(0) == 0) {
        ticket = atomic_inc(state);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_last(ticket)) {
        out[get_local_id(0)] = 1;
    }
}

__kernel void pointer_in_memory(__global int* in, __global int* out) {
    __global int* both[2] = {in, out};
    both[get_global_id(0) % 2][get_global_id(0)] = 1;
}

__kernel void many_barriers(__global int* out, int n) {
    for (int turn = 0; turn < 9 * n; turn++) {
        out[get_global_id(0)]++;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

__kernel void in_place(__global int* out, __local int* scratch) {
    const int lane = get_local_id(0);
    __global int* part = out + 64 * get_group_id(0);
    scratch[lane] = part[63 - lane] + part[lane ^ 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    part[lane] = scratch[lane] + 1;
}

#define FIVE_TIMES(step) step step step step step

__kernel void many_private_accesses(__global int* out) {
    int own[2];
    own[0] = own[1] = 1;
    FIVE_TIMES(FIVE_TIMES(FIVE_TIMES(own[0] += own[1];)))
    out[get_global_id(0)] = own[0];
}

__kernel void fence_before_barrier(__global int* in, __global int* out) {
    in[get_global_id(0)] = 1;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = in[get_global_id(0) ^ 1];
}
