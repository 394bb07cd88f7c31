// Each marked line has the fault that it names, and no other line has one.

__kernel void global_reads(__global int* fresh, __global int* out, __global int* spare) {
    const int id = get_global_id(0);
    if (id < 100) {
        fresh[id] = id;
    }
    out[id] = fresh[id] + 1;              // uninitialized-read
    spare[id]++;                          // uninitialized-read
    atomic_add(spare + 128, 1);           // uninitialized-read
    out[id] += vload2(128 + id, spare).x; // uninitialized-read
}

__kernel void local_reads(__global int* out, __local int* scratch) {
    __local int tile[64];
    __local int total;
    const int lane = get_local_id(0);
    if (lane < 60) {
        tile[lane] = lane;
        scratch[lane] = lane;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 2 * tile[63 - lane]; // uninitialized-read
    sum += scratch[lane];          // uninitialized-read
    sum += total;                  // uninitialized-read
    out[get_global_id(0)] = sum;
}

__kernel void copy_then_use(__global const int* fresh, __global int* out) {
    __local int tile[64];
    const int id = get_global_id(0);
    tile[get_local_id(0)] = fresh[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = tile[63 - get_local_id(0)] * 2; // uninitialized-read
}

__kernel void only_first_group_writes(__global int* out) {
    __local int flag;
    if (get_global_id(0) == 0) {
        flag = 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = flag + 1; // uninitialized-read
}
