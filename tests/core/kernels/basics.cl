__kernel void increment(__global int* counter) {
    atomic_inc(counter);
}

__kernel void add_to_each(__global int* values, int amount) {
    values[get_global_id(0)] += amount;
}

__kernel void copy_each(__global const int* in, __global int* out) {
    out[get_global_id(0)] = in[get_global_id(0)];
}

__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void group_sizes(__global int* out) {
    out[get_global_id(0)] = get_local_size(0);
}
