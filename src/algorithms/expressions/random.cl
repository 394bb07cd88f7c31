// Random numbers from a seed and an index, by Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
//
// The seed is the key. The counter holds the index of a block of 128 bits, and then the kind of number, so
// that different kinds are independent under one seed.
#pragma once

static inline uint4 philox(uint4 counter, uint2 key) {
#pragma unroll
    for (int turn = 0; turn < 10; ++turn) {
        const ulong first = 0xd2511f53UL * counter.x;
        const ulong second = 0xcd9e8d57UL * counter.z;
        counter = (uint4)((uint)(second >> 32) ^ counter.y ^ key.x, (uint)second,
                          (uint)(first >> 32) ^ counter.w ^ key.y, (uint)first);
        key += (uint2)(0x9e3779b9U, 0xbb67ae85U);
    }
    return counter;
}

static inline uint4 cleat_random_block(ulong seed, ulong block, uint kind) {
    return philox((uint4)((uint)block, (uint)(block >> 32), kind, 0),
                  (uint2)((uint)seed, (uint)(seed >> 32)));
}

static inline ulong cleat_random_long(ulong seed, ulong index, uint kind) {
    const uint4 block = cleat_random_block(seed, index / 2, kind);
    return index % 2 == 0 ? (ulong)block.y << 32 | block.x : (ulong)block.w << 32 | block.z;
}

/// The sequence of C++26's std::philox4x32.
static inline uint random_bits(ulong seed, ulong index) {
    const uint4 block = cleat_random_block(seed, index / 4, 0);
    const uint2 pair = index % 4 < 2 ? block.lo : block.hi;
    return index % 2 == 0 ? pair.x : pair.y;
}

/// The upper 24 of random_bits().
static inline float random_uniform(ulong seed, ulong index) {
    return (int)(random_bits(seed, index) >> 8) * 0x1p-24f;
}

/// No number's chance is off by more than 2^-64.
static inline ulong random_below(ulong seed, ulong index, ulong end) {
    return mul_hi(cleat_random_long(seed, index, 1), end);
}

/// By Box and Muller's method, which makes two at a time. None is beyond 6.8.
static inline float random_normal(ulong seed, ulong index) {
    const uint4 block = cleat_random_block(seed, index / 4, 2);
    const uint2 pair = index % 4 < 2 ? block.lo : block.hi;
    const float radius = sqrt(-2 * log((pair.x + 0.5f) * 0x1p-32f));
    const float half_turns = (int)(pair.y >> 8) * 0x1p-23f;
    return radius * (index % 2 == 0 ? cospi(half_turns) : sinpi(half_turns));
}

#ifdef cl_khr_fp64

static inline double random_uniform_double(ulong seed, ulong index) {
    return (long)(cleat_random_long(seed, index, 3) >> 11) * 0x1p-53;
}

static inline double random_normal_double(ulong seed, ulong index) {
    const ulong even = index - index % 2;
    const double radius = sqrt(-2 * log((cleat_random_long(seed, even, 4) + 0.5) * 0x1p-64));
    const double half_turns = (long)(cleat_random_long(seed, even + 1, 4) >> 11) * 0x1p-52;
    return radius * (index % 2 == 0 ? cospi(half_turns) : sinpi(half_turns));
}

#endif
