#define TILE 16
#define GROUP 256

__kernel void add(__global const float* x, __global const float* y, __global float* sum) {
    const size_t index = get_global_id(0);
    sum[index] = x[index] + y[index];
}

__kernel void multiply(__global const float* a, __global const float* b, __global float* product, int n) {
    __local float a_tile[TILE][TILE];
    __local float b_tile[TILE][TILE];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    product[row * n + column] = sum;
}

// One value for each work-item, so that all the time goes into the tree: the worst case for the race check.
__kernel void reduce(__global const float* values, __global float* sums) {
    __local float cells[GROUP];
    const int lane = get_local_id(0);
    cells[lane] = values[get_global_id(0)];
    for (int step = GROUP / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step) {
            cells[lane] += cells[lane + step];
        }
    }
    if (lane == 0) {
        sums[get_group_id(0)] = cells[0];
    }
}
