// OpenCL C 2.0: each marked line has the fault that it names, and no other line has one.
typedef struct {
    int* values;
} Holder;

int past_global(const int* values, int index) {
    return values[index]; // out-of-bounds
}

void past_local(int* values, int index) {
    values[index] = 1; // out-of-bounds
}

int4 past_private(const int* values, int index) {
    return vload4(index, values); // out-of-bounds
}

__kernel void bounds(__global int* in, __global int* out, __local int* scratch, int n) {
    const int id = get_global_id(0);
    int own[4] = {0};
    past_local(scratch, get_local_id(0) + 1);
    int sum = past_global(in, id + 1) + past_private(own, id % 2).x;
    const int* either = id % 2 ? (int*)own : (int*)in;
    sum += either[4];                               // out-of-bounds
    sum += to_global((int*)in)[n];                  // out-of-bounds
    sum += atomic_load((atomic_int*)in + n);        // out-of-bounds
    atomic_fetch_add((atomic_int*)scratch + 64, 1); // out-of-bounds
    out[id] = sum;
}

int twice(const int* value) {
    return 2 * *value; // uninitialized-read
}

int thrice(const int* value) {
    return 3 * *value; // uninitialized-read
}

__kernel void unwritten(__global int* fresh, __global int* out) {
    __local int tile[64];
    out[get_global_id(0)] = twice(fresh) + thrice(tile);
}

void put_global(int* target, int value) {
    *target = value; // data-race
}

void put_local(Holder holder, int value) {
    *holder.values = value; // data-race
}

__kernel void races(__global int* out) {
    __local int cell;
    const Holder holder = {&cell};
    put_global(out, get_global_id(0));
    put_local(holder, get_local_id(0));
}

__kernel void divided_reduction(__global int* out) {
    if (get_local_id(0) < 32) {
        out[get_global_id(0)] = work_group_reduce_add(1); // barrier-divergence
    }
}
