#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void add(__global const double* x, __global const double* y, __global double* z) {
    const size_t i = get_global_id(0);
    z[i] = x[i] + y[i];
}
