// Each marked line has the fault that it names, and no other line has one.
#define AT(pointer, index) (pointer)[(index)]

typedef struct {
    int head[2];
    int tail;
} Record;
typedef struct {
    __global int* shared;
    int* own;
} View;

__constant int primes[4] = {2, 3, 5, 7};

__global int* advance(__global int* pointer, int steps) {
    return pointer + steps;
}

int element(const int* values, int index) {
    return values[index]; // out-of-bounds
}

__kernel void spaces(__global int* in, __global int* out, __constant int* frozen, __local int* scratch,
                     __global int* middle, int n) {
    __local int tile[8][8];
    int own[4] = {0};
    const int id = get_global_id(0);
    const int lane = get_local_id(0);
    out[id + 1] = 1;                  // out-of-bounds
    own[0] = in[id - 1];              // out-of-bounds
    own[lane % 5] = 2;                // out-of-bounds
    scratch[lane + 1] = 3;            // out-of-bounds
    tile[lane / 8 + 1][lane % 8] = 4; // out-of-bounds
    own[1] = frozen[n];               // out-of-bounds
    own[2] = primes[lane % 5];        // out-of-bounds
    middle[id + 1] = 5;               // out-of-bounds
    own[3] = middle[-1];              // out-of-bounds
    own[0] = element(own, n / 32);
}

__kernel void pointers(__global int* in, __global int* out, __global int* nothing, int n) {
    const int id = get_global_id(0);
    int own[2] = {0, 0};
    int sum = AT(in, n);                         // out-of-bounds
    sum += *advance(in, n);                      // out-of-bounds
    sum += (id % 2 ? in : out)[n];               // out-of-bounds
    sum += as_int(as_float(in[n]));              // out-of-bounds
    sum += ((__global long*)in)[64];             // out-of-bounds
    sum += *nothing;                             // out-of-bounds
    sum += in[out - in];                         // out-of-bounds
    sum += ((__global Record*)in)[42].tail;      // out-of-bounds
    sum += ((__global Record*)in)->head[n / 64]; // out-of-bounds
    sum += ((__global int4*)in)[32].y;           // out-of-bounds
    sum += *(__global int*)((size_t)in - 4);     // out-of-bounds
    const View view = {in, own};
    sum += view.shared[-1]; // out-of-bounds
    sum += view.own[n];     // out-of-bounds
    __global int *first = out, *walker = first + n - 1;
    walker++;
    ++*walker; // out-of-bounds
    walker = in;
    sum += *walker;
    out[id] = sum;
}

__kernel void builtins(__global float* in, __global int* out, __local float* scratch, int n) {
    const int id = get_global_id(0);
    float4 sum = vload4(id, in);                                           // out-of-bounds
    vstore3((int3)(1), 42, out);                                           // out-of-bounds
    sum.x += vload_half(2 * n, (__global half*)in);                        // out-of-bounds
    vstore_half4(sum, n, (__global half*)out);                             // out-of-bounds
    atomic_inc(out + n);                                                   // out-of-bounds
    atomic_cmpxchg((__local int*)scratch + n, 0, 1);                       // out-of-bounds
    sum.y += fract(sum.x, in + n);                                         // out-of-bounds
    event_t copied = async_work_group_strided_copy(scratch, in, 64, 4, 0); // out-of-bounds
    wait_group_events(1, &copied);
    out[id] = sum.x + sum.y;
}

__kernel void callee(__global int* out, int n) {
    out[n] = 1; // out-of-bounds
}

__kernel void caller(__global int* out, int n) {
    callee(out + 1, n);
}

__kernel void endless_search(__global const int* in, __global int* out) {
    int index = 0;
    while (in[index] != -1) { // out-of-bounds
        index++;
    }
    out[get_global_id(0)] = index;
}

__kernel void modes(__global int* frozen, __global int* blind, __global char* in, int one) {
    const int id = get_global_id(0);
    frozen[id] = 1;                               // access-mode
    blind[id] += 1;                               // access-mode
    blind[id] = *(__global int*)(in + one);       // misaligned-access
    ((__global int2*)(in + 4 * one))[id / 4] = 0; // misaligned-access
}

float4 sample_at(__read_only image2d_t image, sampler_t sampler, int2 pixel) {
    return read_imagef(image, sampler, pixel); // out-of-bounds
}

__kernel void images(__read_only image2d_t picture, __write_only image2d_t canvas, sampler_t raw,
                     sampler_t clamping) {
    const sampler_t unclamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    const int2 pixel = (int2)(get_global_id(0) % 16, get_global_id(0) / 16);
    float4 sum = read_imagef(picture, clamping, pixel - 1);
    sum += read_imagef(picture, unclamped, convert_float2(pixel) + 0.5f);
    sum += read_imagef(picture, unclamped, convert_float2(pixel) - 0.5f); // out-of-bounds
    sum += sample_at(picture, raw, pixel + 1);
    write_imagef(canvas, pixel + (int2)(0, 1), sum); // out-of-bounds
}

Record make_record(int value) {
    const Record record = {{value, value}, value};
    return record;
}

__kernel void nameless_objects(__global int* out) {
    const int id = get_global_id(0);
    __constant char* word = id % 2 ? "ab" : "cdef";
    int sum = "xyz"[id % 5];             // out-of-bounds
    sum += word[3];                      // out-of-bounds
    sum += (int[]){id, 2, 3}[id % 4];    // out-of-bounds
    sum += make_record(id).head[id % 4]; // out-of-bounds
    out[id] = sum;
}

typedef struct {
    int count;
    int items[3];
} List;

int in_row(int (*rows)[4], int column) {
    return rows[0][column]; // out-of-bounds
}

__kernel void inner_arrays(__global List* in, __global int* out, int one) {
    __local int tile[2][64];
    const int lane = get_local_id(0);
    int cube[2][2][4] = {0};
    tile[0][lane + 1] = 1;         // out-of-bounds
    tile[1][lane - 1] = 2;         // out-of-bounds
    int sum = cube[0][2 * one][0]; // out-of-bounds
    sum += in[0].items[3 * one];   // out-of-bounds
    out[get_global_id(0)] = sum + in_row(cube[0], 4 * one);
}

typedef struct {
    int total;
    int bins[3];
} Tally;

__kernel void atomics_leave_their_rows(__global Tally* out, int one) {
    __local int counts[8][8];
    counts[get_local_id(0) / 8][get_local_id(0) % 8] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&counts[1][6 + one]);
    atomic_inc(&counts[1][7 + one]); // out-of-bounds
    atomic_inc(&out[one].bins[1 + one]);
    atomic_inc((volatile __global uint*)&out->bins[2 + one]); // out-of-bounds
}
