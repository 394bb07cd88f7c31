// Products of 16 rows and 8 units over 16 terms, by the 32 lanes of a warp together.
//
// A term is the sum of two float16, a head and a tail, which have 22 bits between them. An operand is 8 rows
// or units of 4 uint4 each, and a uint4 holds the heads and then the tails of four terms.
#pragma once

enum Part { HEADS, TAILS };

static uint4 split_terms(float4 terms) {
    uint4 words;
    half* halves = (half*)&words;
    vstore_half4(terms, HEADS, halves);
    vstore_half4(terms - vload_half4(HEADS, halves), TAILS, halves);
    return words;
}

#if PTX

typedef uint4 Operand;

static Operand load_operand(const __global uint4* operand, uint lane) {
    return operand[lane];
}

/// Adds to the lane's scores: x and y are row lane / 4 of `upper` with units 2 * (lane % 4) and the next, and
/// z and w are the same for `lower`.
static float4 add_products(float4 scores, Operand upper, Operand lower, enum Part row_part, Operand units,
                           enum Part unit_part, uint lane) {
    const uint2 above = row_part == HEADS ? upper.lo : upper.hi;
    const uint2 below = row_part == HEADS ? lower.lo : lower.hi;
    const uint2 across = unit_part == HEADS ? units.lo : units.hi;
    float x = scores.x;
    float y = scores.y;
    float z = scores.z;
    float w = scores.w;
    __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
                     : "r"(above.x), "r"(below.x), "r"(above.y), "r"(below.y), "r"(across.x), "r"(across.y));
    return (float4)(x, y, z, w);
}

#else

typedef const __global uint4* Operand;

static Operand load_operand(const __global uint4* operand, uint lane) {
    return operand;
}

static float4 load_part(Operand operand, uint index, uint quad, enum Part part) {
    return vload_half4(part, (const __global half*)(operand + 4 * index + quad));
}

static float4 add_products(float4 scores, Operand upper, Operand lower, enum Part row_part, Operand units,
                           enum Part unit_part, uint lane) {
    for (uint quad = 0; quad < 4; ++quad) {
        const float4 above = load_part(upper, lane / 4, quad, row_part);
        const float4 below = load_part(lower, lane / 4, quad, row_part);
        const float4 left = load_part(units, lane % 4 * 2, quad, unit_part);
        const float4 right = load_part(units, lane % 4 * 2 + 1, quad, unit_part);
        scores += (float4)(dot(above, left), dot(above, right), dot(below, left), dot(below, right));
    }
    return scores;
}

#endif
