// Correct kernels whose twins are hard on PoCL's compilers.

int rotated(__local int* scratch, int value) {
    const int lane = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[lane] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane % 3 == 1) {
        return -1;
    }
    return scratch[(lane + 1) % 64];
}

__kernel void helper_in_one_group(__global int* out, __local int* scratch) {
    const int id = get_global_id(0);
    int value = 5;
    scratch[get_local_id(0)] = id;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_group_id(0) == 1) {
        value = rotated(scratch, 2 * id);
    }
    out[id] = value + scratch[3];
}

__kernel void returns_before_and_after_a_sum(__global int* out, __local int* scratch) {
    const int id = get_global_id(0), lane = get_local_id(0);
    scratch[lane] = id;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_group_id(0) == 0) {
        return;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        if (lane < reach) {
            scratch[lane] += scratch[lane + reach];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const int sum = scratch[0];
    if (lane != 0) {
        return;
    }
    out[id] = sum;
}
