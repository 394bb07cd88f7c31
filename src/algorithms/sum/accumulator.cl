// A fixed-point number so wide that any sum fits exactly, one for each work-group, and the device's total.
//
// Word w counts units of 2^(32 w - ORIGIN). The total is TOTAL_WORDS words for what is positive, as many for
// what is negative (so that carries stay short), and one for what was not finite. A group keeps only the
// WORDS words from FIRST_WORD on, which its operands can reach.
#pragma once

#include "number.cl"

#ifdef Y_BITS
#define FIRST_WORD 0
#define WORDS TOTAL_WORDS
#elif X_KIND != FLOATING
#define FIRST_WORD (ORIGIN / 32)
#define WORDS 4
#else
#define FIRST_WORD ((ORIGIN - 1074) / 32)
#define WORDS ((ORIGIN + 1024 + 64) / 32 + 1 - FIRST_WORD)
#endif

// Adds one of a group's words to the total. 64-bit atomics are optional in OpenCL, so this carries by hand.
INLINE void add_to_total(__global uint* total, uint group_word, long value) {
    __global uint* word = total + (value < 0 ? TOTAL_WORDS : 0) + FIRST_WORD + group_word;
    for (ulong rest = value < 0 ? -value : value; rest != 0; ++word) {
        const uint part = (uint)rest;
        rest = (rest >> 32) + (atomic_add(word, part) > ~part);
    }
}

#if GROUP_SIZE == 1

// A lone work-item needs no atomics, and leaves the carries in the upper halves of 64-bit words.
#define ACCUMULATOR_STORAGE(name) long name[WORDS]
typedef long* Words;

INLINE void clear_words(Words words) {
    for (uint word = 0; word < WORDS; ++word) {
        words[word] = 0;
    }
}

INLINE void add_at_bit(Words words, bool negative, ulong magnitude, uint bit) {
    const long sign = negative ? -1 : 1;
    const ulong upper = magnitude >> (32 - bit % 32);
    words[bit / 32] += sign * (uint)(magnitude << bit % 32);
    words[bit / 32 + 1] += sign * (uint)upper;
    words[bit / 32 + 2] += sign * (uint)(upper >> 32);
}

INLINE void publish_words(Words words, __global uint* total) {
    for (uint word = 0; word < WORDS; ++word) {
        if (words[word] != 0) {
            add_to_total(total, word, words[word]);
        }
    }
}

#else

// A group keeps each word as two 16-bit digits, in ints whose upper halves take the carries of 32,767
// deposits. So no atomic has to wait for another's result. Neighbouring work-items add to different copies,
// each in its own bank of local memory.
#define ACCUMULATOR_STORAGE(name) __local int name[2 * WORDS * COPIES]
typedef __local int* Words;

INLINE void clear_words(Words words) {
    for (uint digit = get_local_id(0); digit < 2 * WORDS * COPIES; digit += GROUP_SIZE) {
        words[digit] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void add_at_bit(Words words, bool negative, ulong magnitude, uint bit) {
    Words digits = words + bit / 16 * COPIES + (uint)get_local_id(0) % COPIES;
    const int sign = negative ? -1 : 1;
    const ulong upper = magnitude >> (16 - bit % 16);
    atomic_add(digits, sign * (ushort)((uint)magnitude << bit % 16));
#pragma unroll
    for (uint digit = 0; digit < 4; ++digit) {
        atomic_add(digits + (digit + 1) * COPIES, sign * (ushort)(upper >> 16 * digit));
    }
}

INLINE void publish_words(Words words, __global uint* total) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint word = get_local_id(0); word < WORDS; word += GROUP_SIZE) {
        long value = 0;
        for (uint turn = 0; turn < COPIES; ++turn) {
            const uint digit = 2 * word * COPIES + (turn + word) % COPIES;
            value += words[digit] + words[digit + COPIES] * 0x10000L;
        }
        add_to_total(total, word, value);
    }
}

#endif

// Adds magnitude * 2^exponent, or subtracts it.
INLINE void deposit(Words words, bool negative, ulong magnitude, int exponent) {
    add_at_bit(words, negative, magnitude, exponent + ORIGIN - 32 * FIRST_WORD);
}

INLINE void deposit_long(Words words, long value, int exponent) {
    deposit(words, value < 0, value < 0 ? -value : value, exponent);
}

// Adds one element or product, whatever its value. Returns what it is if it is not finite, and else 0.
INLINE uint deposit_element(Words words, BOUND_PARAMETERS, ulong index) {
    const Number a = to_number(X_AT(index));
#ifdef Y_BITS
    const Number b = to_number(Y_AT(index));
    const bool negative = a.negative != b.negative;
    const bool infinite = a.infinite || b.infinite;
    if (a.not_a_number || b.not_a_number || (infinite && (a.magnitude == 0 || b.magnitude == 0))) {
        return NOT_A_NUMBER;
    }
    if (infinite) {
        return negative ? MINUS_INFINITY : PLUS_INFINITY;
    }
    deposit(words, negative, a.magnitude * b.magnitude, a.exponent + b.exponent);
    if (X_SIZE + Y_SIZE > 8) {
        deposit(words, negative, mul_hi(a.magnitude, b.magnitude), a.exponent + b.exponent + 64);
    }
#else
    if (a.not_a_number || a.infinite) {
        return a.not_a_number ? NOT_A_NUMBER : a.negative ? MINUS_INFINITY : PLUS_INFINITY;
    }
    deposit(words, a.negative, a.magnitude, a.exponent);
#endif
    return 0;
}
