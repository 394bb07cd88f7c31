// Barriers that all work-items of a group reach, under conditions that no compiler could prove equal.

int group_sum(__local int* cells, int value) {
    const int lane = get_local_id(0);
    cells[lane] = value;
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step) {
            cells[lane] += cells[lane + step];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const int sum = cells[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return sum;
}

void wait_if(bool waits) {
    if (waits) {
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel void plain_reduction(__global const int* in, __global int* out, __local int* scratch) {
    out[get_global_id(0)] = group_sum(scratch, in[get_global_id(0)]);
}

__kernel void whole_group_returns(__global int* out, __local int* scratch) {
    const int id = get_global_id(0);
    if (id >= 64) {
        return;
    }
    const int sum = group_sum(scratch, id);
    out[id] = sum;
}

__kernel void even_loop(__global const int* in, __global int* out, __local int* scratch, int n) {
    int sum = 0;
    for (int index = get_local_id(0); index < n; index += 64) {
        scratch[get_local_id(0)] = in[index];
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += scratch[63 - get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}

__kernel void loops_on_a_sum(__global int* out, __local int* scratch) {
    int value = get_global_id(0);
    while (group_sum(scratch, value) > 500) {
        value /= 2;
    }
    do {
        value++;
    } while (group_sum(scratch, value) < 900);
    out[get_global_id(0)] = value;
}

__kernel void branches_that_reach_none(__global int* out, int one) {
    if (get_local_id(0) < 5) {
        if (one == 2) {
            return;
        }
        wait_if(one == 2);
        out[get_global_id(0)] = 3;
    }
    wait_if(one == 1);
    out[get_global_id(0)] += 1;
}

// PoCL mistreats the branches between a barrier that some groups skip and the place where the paths join.
__kernel void first_lane_stores_after_a_guard(__global int* out, __local int* scratch, int n) {
    if (get_group_id(0) * 128 >= n) {
        return;
    }
    const int sum = group_sum(scratch, get_global_id(0));
    if (get_local_id(0) == 0) {
        out[get_group_id(0)] = sum;
    }
}
