// The marked lines are the barriers, and the calls, that only part of a work-group reaches.

__kernel void in_branch(__global int* out) {
    if (get_local_id(0) < 32) {
        barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
    }
    out[get_global_id(0)] = 1;
}

__kernel void in_both_branches(__global int* out) {
    if (get_local_id(0) % 2) {
        barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
    } else {
        barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
    }
    out[get_global_id(0)] = 1;
}

__kernel void in_uneven_loop(__global int* out) {
    for (int index = get_local_id(0); index < 100; index += 64) {
        barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
    }
    out[get_global_id(0)] = 1;
}

__kernel void after_break(__global const int* in, __global int* out) {
    for (int round = 0; round < 200; round++) {
        if (in[get_global_id(0)] == round) {
            break;
        }
        barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
    }
    out[get_global_id(0)] = 1;
}

int wait_and_double(int value) {
    barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
    return 2 * value;
}

__kernel void in_call(__global int* out) {
    if (get_local_id(0) > 0) {
        out[get_global_id(0)] = wait_and_double(1); // barrier-divergence
    }
}

void wait_often(int times) {
    for (int time = 0; time < times; time++) {
        barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
    }
}

__kernel void in_call_with_loop(__global int* out, int one) {
    if (get_local_id(0) < 5) {
        wait_often(one);
    }
    out[get_global_id(0)] = 1;
}

int wait_unless(bool skips) {
    if (skips) {
        return 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
    return 1;
}

__kernel void by_argument(__global int* out) {
    out[get_global_id(0)] = wait_unless(get_local_id(0) == 7);
    barrier(CLK_GLOBAL_MEM_FENCE);
}

// The second work-group waits for a flag that the first, once stopped, never raises.
__kernel void others_wait_for_it(volatile __global int* state, __global int* out) {
    if (get_group_id(0) == 0) {
        if (get_local_id(0) != 0) {
            barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence
            atomic_xchg(state, 1);
        }
    } else {
        while (*state == 0) {
        }
    }
    out[get_global_id(0)] = 1;
}
