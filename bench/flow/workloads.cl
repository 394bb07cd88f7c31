__kernel void increment(__global int* counter) {
    atomic_inc(counter);
}

__kernel void add_to_floats(__global float* values, uint amount) {
    values[get_global_id(0)] += (float)amount;
}

// Keeps the arithmetic units busy for as long as `turns` says.
uint churn(uint value, uint turns) {
    for (uint turn = 0; turn < turns; ++turn) {
        value = (value ^ value >> 15) * 747796405u + 1;
    }
    return value;
}

__kernel void churn_elements(__global const uint* in, __global uint* out, uint turns) {
    out[get_global_id(0)] = churn(in[get_global_id(0)], turns);
}

// Counts the indexes, from `first` on, that churn to a multiple of 65,536.
__kernel void count_rare(__global uint* found, ulong first, uint turns) {
    if (churn((uint)(first + get_global_id(0)), turns) % 65536 == 0) {
        atomic_inc(found);
    }
}
