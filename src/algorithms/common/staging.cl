// Gives each work-item its run of a tile of the input. A GPU reads and writes global memory in stripes, so
// its runs pass through the local array that STAGING() declares. A CPU reads each element as it needs it.
#pragma once

#include "tile.cl"

#if SERIAL

#define STAGED __global
#define STAGING(name) __local ELEMENT name[1]

/// The index of its first element.
typedef ulong Run;

#define IN_RUN(run, i) input_at((run) + (i))

static Run stage_run(Tile tile, __local ELEMENT* staging, BOUND_PARAMETERS) {
    return tile.first;
}

static STAGED ELEMENT* output_run(__global ELEMENT* output, Tile tile, __local ELEMENT* staging) {
    return output + tile.first;
}

static void write_staged(__local const ELEMENT* staging, uint size, __global ELEMENT* target) {}

static void write_tile(__local const ELEMENT* staging, Tile tile, __global ELEMENT* output) {}

#else

#define STAGED __local
#define STAGING(name) __local ELEMENT name[TILE_SIZE] __attribute__((aligned(__alignof__(ELEMENT) * PACK)))

typedef __local const ELEMENT* Run;

#define IN_RUN(run, i) (run)[i]

/// The whole group calls this.
static Run stage_run(Tile tile, __local ELEMENT* staging, BOUND_PARAMETERS) {
    if (tile.size == TILE_SIZE) {
#if PACK > 1
        PACK_OF(ELEMENT) packs[ITEMS / PACK];
        UNROLLED for (uint k = 0; k < ITEMS / PACK; ++k) {
            input_pack(tile.first / PACK + item_id() + k * GROUP_SIZE, packs[k].elements);
        }
        UNROLLED for (uint k = 0; k < ITEMS / PACK; ++k) {
            ((__local OUTPUT_PACK*)staging + item_id())[k * GROUP_SIZE] = packs[k].whole;
        }
#else
        UNROLLED for (uint k = 0; k < ITEMS; ++k) {
            (staging + item_id())[k * GROUP_SIZE] = input_at(tile.first + item_id() + k * GROUP_SIZE);
        }
#endif
    } else {
        // With no branch, the loads are all in flight at once.
#pragma unroll(sizeof(ELEMENT) >= 4 ? ITEMS : 8)
        for (uint k = 0; k < ITEMS; ++k) {
            (staging + item_id())[k * GROUP_SIZE] =
                input_at(tile.first + min(k * GROUP_SIZE + item_id(), tile.size - 1));
        }
    }
    // Global too: in place, a work-item later writes the last element, which several have read.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return staging + run_start();
}

/// Where the results for a run go until write_tile(). It may be the run itself.
static STAGED ELEMENT* output_run(__global ELEMENT* output, Tile tile, __local ELEMENT* staging) {
    return staging + run_start();
}

/// The whole group calls this.
static void write_staged(__local const ELEMENT* staging, uint size, __global ELEMENT* target) {
    sync_group();
    for (uint i = item_id(); i < size; i += GROUP_SIZE) {
        target[i] = staging[i];
    }
}

/// The whole group calls this.
static void write_tile(__local const ELEMENT* staging, Tile tile, __global ELEMENT* output) {
#if PACK > 1
    sync_group();
    for (uint i = item_id(); i < tile.size / PACK; i += GROUP_SIZE) {
        ((__global OUTPUT_PACK*)(output + tile.first))[i] = ((__local const OUTPUT_PACK*)staging)[i];
    }
    if (item_id() < tile.size % PACK) {
        output[tile.first + tile.size - 1 - item_id()] = staging[tile.size - 1 - item_id()];
    }
#else
    write_staged(staging, tile.size, output + tile.first);
#endif
}

#endif
