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

__kernel void stores_beside_atomics(__global int* out, __local int* scratch) {
    const int lane = get_local_id(0);
    if (lane == 0) {
        scratch[0] = 0; // data-race
    }
    atomic_add(scratch, lane); // data-race

    atomic_max(out + get_group_id(0), lane); // data-race
    if (lane == 63) {
        out[get_group_id(0)] = -1; // data-race
    }
    if (lane == 0) {
        scratch[1] = 0; // data-race
    }
    atomic_xchg(scratch + 1, lane); // data-race
}

__kernel void cleared_by_one_group(__global int* out) {
    for (int turn = 0; turn < 2; turn++) {
        if (turn == 1 || get_global_id(0) == 0) {
            turn == 0 ? (out[0] = 1) : atomic_inc(out); // data-race
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

__kernel void hidden_by_a_later_store(__global int* out, __local int* scratch) {
    const int lane = get_local_id(0);
    if (lane == 0) {
        scratch[0] = 5; // data-race
    }
    scratch[0] = 7; // data-race

    out[get_group_id(0)] = 3; // data-race
    if (lane == 1) {
        out[get_group_id(0)] = 4; // data-race
    }
}

__kernel void beside_an_append(__global const int* in, __global int* out, __global int* state) {
    const int slot = atomic_inc(state);
    out[get_local_id(0)] = in[get_global_id(0)] + slot / 1000; // data-race
}

__kernel void copy_without_barrier(__global int* out, __local int* scratch) {
    scratch[get_local_id(0)] = get_global_id(0) + 1;                                    // data-race
    event_t copied = async_work_group_copy(out + 64 * get_group_id(0), scratch, 64, 0); // data-race
    wait_group_events(1, &copied);
}

__kernel void own_element_before_the_wait(__global const int* in, __global int* out, __local int* scratch) {
    event_t copied = async_work_group_copy(scratch, in, 64, 0); // data-race
    out[get_global_id(0)] = scratch[get_local_id(0)];           // data-race
    wait_group_events(1, &copied);
}

// The buffer holds zeros already, and the finding still names the store.
__kernel void cleared_again(__global int* out, __global int* state) {
    if (get_global_id(0) == 0) {
        out[0] = 0;   // data-race
        state[0] = 0; // data-race
    }
    atomic_inc(out); // data-race
    barrier(CLK_GLOBAL_MEM_FENCE);
    atomic_max(state, 1); // data-race
}

__kernel void float_sum_cleared_without_barrier(int one) {
    volatile __local uint sum;
    if (get_local_id(0) == 0) {
        sum = 0; // data-race
    }
    uint seen;
    do {
        seen = sum;
    } while (atomic_cmpxchg(&sum, seen, as_uint(as_float(seen) + one)) != seen); // data-race
}
