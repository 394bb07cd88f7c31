// Correct kernels that look wrong to a simple checker.
typedef struct {
    char tag;
    int value;
} Padded;

__kernel void padding_and_fourth_lanes(__global Padded* spare, __global float3* fresh, __global int* out) {
    const int id = get_global_id(0);
    spare[id].tag = 1;
    spare[id].value = id;
    const Padded whole = spare[id];
    out[id] = whole.value + whole.tag;
    if (id < 32) {
        fresh[id].x = 1;
        fresh[id].yz = (float2)(2, 3);
        out[id] += dot(fresh[id], fresh[id]);
    }
}

__kernel void unused_copies(__global const int* fresh, __global int* spare, __global int* out, int n) {
    __local int tile[3][64];
    const int id = get_global_id(0);
    const int lane = get_local_id(0);
    tile[0][lane] = fresh[id];
    tile[1][lane] = id < n ? fresh[id] : 0;
    const int carried = fresh[id];
    tile[2][lane] = carried;
    vstore2(vload2(lane, fresh), id, spare);
    out[id] = 1;
}

__kernel void same_values_and_neighbours(__global int* in, __global uchar* out, __global int2* state) {
    __local int limit;
    const int id = get_global_id(0);
    limit = 7;
    in[0] = limit;
    in[1] = in[1];
    out[id] = id;
    if (id % 2) {
        state[id / 2].x = id;
    } else {
        state[id / 2].y = id;
    }
}

__kernel void aliased_arguments(__global const int* in, __global int* alias) {
    alias[get_global_id(0)] = in[get_global_id(0)] * 3;
}

void add_float(volatile __global float* target, float addend) {
    union {
        uint bits;
        float value;
    } old, new;
    do {
        old.value = *(__global float*)target;
        new.value = old.value + addend;
    } while (atomic_cmpxchg((volatile __global uint*)target, old.bits, new.bits) != old.bits);
}

__kernel void atomics(__global int* out, __global int* state) {
    __local int bins[4];
    const int lane = get_local_id(0);
    if (lane < 4) {
        bins[lane] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(bins + lane % 4);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(out + 1, bins[lane % 4]);
    if (lane > out[2]) {
        atomic_max(out + 2, lane);
    }
    add_float((__global float*)out, 1.0f);
    for (bool is_done = lane != 0; !is_done;) {
        if (atomic_cmpxchg(state, 0, 1) == 0) {
            ((volatile __global int*)out)[3] += 1;
            mem_fence(CLK_GLOBAL_MEM_FENCE);
            atomic_xchg(state, 0);
            is_done = true;
        }
    }
}

__kernel void last_group_collects(__global int* fresh, __global int* state, __global int* out) {
    __local bool is_last;
    if (get_local_id(0) == 0) {
        fresh[get_group_id(0)] = get_group_id(0) + 5;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        is_last = atomic_inc(state) == get_num_groups(0) - 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_last && get_local_id(0) < get_num_groups(0)) {
        out[get_local_id(0)] = fresh[get_local_id(0)] + 1;
    }
}

__kernel void group_copies(__global const int* in, __global int* out, __local int* scratch) {
    event_t copied = async_work_group_copy(scratch, in + get_group_id(0) * 64, 64, 0);
    wait_group_events(1, &copied);
    const int mirrored = scratch[63 - get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[get_local_id(0)] = mirrored + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    copied = async_work_group_strided_copy(out + get_group_id(0), scratch, 64, 2, 0);
    wait_group_events(1, &copied);
}

typedef struct {
    int count;
    int items[1];
} Open;

__kernel void rows_and_trailing_arrays(__global const Open* in, __global int* out, int one) {
    const int id = get_global_id(0);
    const int grid[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
    const int* flat = &grid[0][0];
    const int* end = &grid[0][4 * one];
    out[id] = in->items[id % 100] + flat[id % 8] + end[-1] + grid[id % 2][id % 4] + vload4(1, grid[0]).x;
}

__kernel void halves_anywhere(__global const int* in, __global int* out, __global half* fresh) {
    __local short row[18];
    if (get_local_id(0) == 0) {
        vstore_half8(convert_float8(vload8(0, in)), 1, (__local half*)row + 1);
        vstore_half4_rtz(vload_half4(0, (__local half*)row + 11), get_group_id(0), fresh + 1);
        vstorea_half3((float3)(1, 2, 3), 4 + get_group_id(0), fresh);
        out[get_global_id(0)] =
            vload_half4(get_group_id(0), fresh + 1).w + vloada_half3(4 + get_group_id(0), fresh).z;
    }
}
