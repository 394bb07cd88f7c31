// OpenCL C 2.0: variables that live from one kernel to the next.
__global int first = 5;
__global int table[128];

int at(const int* values, int index) {
    return values[index]; // out-of-bounds
}

__kernel void set(__global int* out) {
    table[get_global_id(0)] = first + get_global_id(0);
    out[get_global_id(0)] = sizeof table;
}

__kernel void get(__global int* out) {
    out[get_global_id(0)] = at(table, 127 - get_global_id(0));
}

__kernel void faults(__global int* spare) {
    first = get_global_id(0); // data-race
    spare[get_global_id(0)] = at(table, get_global_id(0) + 1);
}
