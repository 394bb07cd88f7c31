typedef struct {
    uint rounds;
    uint turns;
} Effort;

// Each group counts the turns of its last work-item. The others leave early.
__kernel void count_turns(Effort effort, __constant uint* step, __local uint* shared, __global uint* counts) {
    __local uint start;
    if (get_local_id(0) == 0) {
        start = counts[get_group_id(0)];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) + 1 < get_local_size(0)) {
        return;
    }
    volatile __local uint* count = shared;
    *count = start;
    for (uint pass = 0; pass < effort.rounds; ++pass) {
        for (uint turn = 0; turn < effort.turns; ++turn) {
            *count += *step;
        }
    }
    counts[get_group_id(0)] = *count;
}
