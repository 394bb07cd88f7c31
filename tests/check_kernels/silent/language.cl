// Forms of the language whose meaning the rewriting must keep.
#define TURNS 4
#ifndef M_E_F
#error the compiler has this macro, though it is a rare one to test
#endif

typedef struct __attribute__((packed)) {
    char tag;
    int value;
} Packed;
typedef union {
    float real;
    uint bits[1];
} Pun;
typedef struct {
    __global const int* end;
    int* cursor;
} Span;
enum Colour { red, green };

__constant char* __constant words[2] = {"ab", "cde"};

inline int next(int* counter);
inline int next(int* counter) {
    return (*counter)++;
}

int nothing_but_seven(void) {
    return 7;
}

__global const int* either(__global const int* first, __global const int* second, bool takes_first) {
    if (takes_first) {
        return first;
    }
    return second;
}

__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void expressions(__global int* in,
                                                                          __global int* out) {
    const int id = get_global_id(0);
    int counter = 0;
    int own[TURNS] = {in[id], [2] = 5};
#pragma unroll TURNS
    for (int turn = 0; turn < TURNS; turn++) {
        own[next(&counter)] += turn;
    }
    int sum = own[id % 4] + sizeof(in[1000]) + nothing_but_seven() + id[in];
    sum += in[id]++;
    sum += --in[id];
    sum += (in[id] <<= 1) + (own[id & 1] = own[2 + (id & 1)] = 9);
    switch (in[id] % 3) {
    case 0:
        sum += "xyz"[id % 3];
        break;
    default:
        sum += words[id % 2][1];
    }
    int2 pairs[2] = {(int2)(1), (int2)(2, id)};
    sum += pairs[id % 2].y;
    enum Colour colours[2] = {red, green};
    out[id] = sum + colours[id % 2] + *&(int){id} + (short[]){4, id}[id % 2];
    if (id % 5 == 0)
        return;
    else
        out[id] ^= 1;
}

__kernel void layouts(__global Packed* spare, __global int4* state, __global int* out) {
    const int id = get_global_id(0);
    spare[id].value = id;
    spare[id].tag = 2;
    Pun puns[2];
    puns[id % 2].real = id;
    float single[1] = {2.0f};
    *(uint*)(single + id / 1000) += 1 << 23;
    struct {
        int first, second;
    } pairs[2] = {{1, 2}, {3, 4}}, chosen = pairs[id % 2];
    out[id] = spare[id].value + spare[id].tag + puns[id % 2].bits[0] + (int)single[0] + chosen.second;
    if (id < 32) {
        state[id].wx = (int2)(id, 1);
        state[id].hi.x += 4;
        out[id] += state[id].s3 + (state + id)[0].zyx.x;
    }
}

__kernel void wandering_pointers(__global const int* in, __global const int* frozen, __global int* out,
                                 int n) {
    const int id = get_global_id(0);
    int own[3] = {1, 2, 3};
    __global const int* from_one = in - 1;
    const Span span = {in + n, own + 3};
    __global const int* table[2] = {in, frozen};
    __global const int *front = in, *back = frozen, *swap = 0;
    swap = front, front = back, back = swap;
    __global const int** handle = &back;
    *handle += 1;
    int sum = from_one[id + 1] + span.end[-1] + span.cursor[-1] + table[id % 2][id] + *front++ + back[-1];
    sum += either(in, frozen + 1, id % 2)[3] + *(__global const int*)(((size_t)(in + id) + 3) & ~(size_t)3);
    out[id] = sum + *front;
}

__kernel void arithmetic(__global const int* in, __global float* out, __global half* fresh) {
    const int id = get_global_id(0);
    float own[2] = {in[id] / 3.0f, M_E_F};
    out[id] = own[0];
    out[id] += own[id % 2] * -own[0];
    float whole;
    vstore_half(own[0], id, fresh);
    out[id] = out[id] * own[1] + modf(own[0], &whole) * whole + vload_half(id, fresh);
}

int2 pixel_of(int id) {
    return (int2)(id % 16, id / 16);
}

__kernel void computed_coordinates(__read_only image2d_t picture, sampler_t raw, __global int* out) {
    int id = get_global_id(0);
    out[get_global_id(0)] = read_imagef(picture, raw, pixel_of(id++)).y;
}

__attribute__((const, noinline)) __global const int* row_of(__global const int* table, int row) {
    return table + 8 * row;
}

__attribute__((noinline)) __attribute__((pure)) __global const int* after(__global const int* pointer) {
    return pointer + 1;
}

__kernel void functions_without_effects(__global const int* in, __global int* out) {
#pragma OPENCL FP_CONTRACT OFF
#pragma unroll
    for (int turn = 0; turn < 2; turn++) {
        const int id = get_global_id(0);
        out[id] += as_int(0.1f * row_of(in, id / 8)[id % 8] - 0.3f * *after(in + turn)) % 1000;
    }
}
