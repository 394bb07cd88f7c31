// Stores, atomics and copies that meet in one place, and do not race.

__kernel void stores_beside_atomics(__global int* out, __local int* scratch) {
    const int lane = get_local_id(0);
    scratch[lane] = 0;
    atomic_add(scratch + lane, 2);
    scratch[lane] += 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(scratch, lane);
    atomic_xchg(scratch + 1, 9);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane == 0) {
        scratch[0] *= 2;
        atomic_inc(scratch);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = scratch[0] + scratch[1];
}

__kernel void stores_again(__global int* out, __global int* state, __local int* scratch) {
    const int id = get_global_id(0);
    state[0] = 1;
    state[0] = 1;
    scratch[0] = 3;
    out[id] = 1;
    out[id] = 2;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    state[0] = 1;
    scratch[0] = 4;
    out[id ^ 1] += scratch[0] + state[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id ^ 1] += 1;
}

__kernel void append(__global const int* in, __global int* spare, __global int* state, __global int* out) {
    const int slot = atomic_inc(state);
    spare[slot] = in[get_global_id(0)];
    out[get_global_id(0)] = spare[slot];
}

__kernel void lock_released_by_a_store(volatile __global int* state, volatile __global int* out) {
    for (bool is_done = get_local_id(0) != 0; !is_done;) {
        if (atomic_cmpxchg(state, 0, 1) == 0) {
            out[0] += 1;
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            *state = 0;
            is_done = true;
        }
    }
}

__kernel void copies_that_overlap_work(__global const int* in, __global int* out) {
    __local int tiles[2][64];
    const int lane = get_local_id(0);
    event_t copied = async_work_group_copy(tiles[0], in, 64, 0);
    tiles[1][lane] = in[lane];
    wait_group_events(1, &copied);
    tiles[0][lane] += tiles[1][lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    copied = async_work_group_copy(out + 64 * get_group_id(0), tiles[0], 64, 0);
    const int beside = tiles[0][lane];
    wait_group_events(1, &copied);
    tiles[0][lane] = beside;
}

__kernel void float_sums(volatile __global uint* out) {
    volatile __local uint sum;
    if (get_local_id(0) == 0) {
        sum = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint seen;
    do {
        seen = sum;
    } while (atomic_cmpxchg(&sum, seen, as_uint(as_float(seen) + 1)) != seen);
    barrier(CLK_LOCAL_MEM_FENCE);
    do {
        seen = *out;
    } while (atomic_cmpxchg(out, seen, as_uint(as_float(seen) + as_float(sum))) != seen);
}

__kernel void lock_that_is_read_first(volatile __global int* state, __global int* out) {
    for (int turns = get_local_id(0) == 0 ? 2 : 0; turns > 0;) {
        if (*state == 0 && atomic_cmpxchg(state, 0, 1) == 0) {
            atomic_xchg(out, atomic_or(out, 0) + 1);
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            *state = 0;
            turns--;
        }
    }
}
