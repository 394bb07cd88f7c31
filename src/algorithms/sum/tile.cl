// A work-group takes its elements a tile at a time. Each work-item has STEPS runs of LANES elements in a
// tile, and neighbouring work-items have neighbouring runs.
#pragma once

#include "../common/ptx.cl"
#include "accumulator.cl"

#define TILE (GROUP_SIZE * STEPS * LANES)
#define RUN_AT(start, step) ((start) + (step) * (GROUP_SIZE * LANES))

// A CPU that is busy adding does not look far enough ahead to keep its memory busy too. PoCL's own prefetch()
// does nothing. The address may lie past the operand: nothing is read from it.
#if PREFETCH_BYTES
INLINE void prefetch_later_tile(__global const void* tile, uint element_size) {
#pragma unroll
    for (uint byte = 0; byte < TILE * element_size; byte += 64) {
        __builtin_prefetch((__global const uchar*)tile + PREFETCH_BYTES + byte);
    }
}
#endif

// Adds a work-item's part of a tile one element at a time: slow, but right for any value on any device.
INLINE uint deposit_tile(Words words, BOUND_PARAMETERS, ulong start) {
    uint not_finite = 0;
#pragma unroll 1
    for (uint element = 0; element < STEPS * LANES; ++element) {
        not_finite |= deposit_element(words, BOUND, RUN_AT(start, element / LANES) + element % LANES);
    }
    return not_finite;
}
