#pragma OPENCL EXTENSION cl_khr_fp64 : enable

ulong scramble(ulong bits) {
    for (int round = 0; round < 3; ++round) {
        bits = (bits ^ bits >> 31) * 0xd1342543de82ef95UL + 1;
    }
    return bits ^ bits >> 29;
}

// The Box-Muller transform in floats, which is quick, with random bits below their precision.
double normal(ulong bits) {
    const float radius = sqrt(-2 * log(((uint)bits + 1.0f) * 0x1p-32f));
    const float value = radius * cospi((bits >> 32) * 0x1p-31f);
    return value * (1 + (double)(scramble(bits) >> 11) * 0x1p-76);
}

// The cases follow `dataset_names`.
__kernel void generate(__global double* values, int dataset) {
    const size_t index = get_global_id(0);
    const ulong bits = scramble(index);
    switch (dataset) {
    case 0:
        values[index] = index + 1;
        break;
    case 1:
        values[index] = normal(bits);
        break;
    case 2:
        values[index] = exp(normal(bits));
        break;
    case 3:
        values[index] = exp(4 * normal(bits));
        break;
    default:
        values[index] = as_double((bits & 0x800fffffffffffffUL) | (scramble(bits) % 2016) << 52);
    }
}
