// Gives each work-item its run of a tile. A GPU reads and writes global memory in stripes, so its runs pass
// through `staging`, a local array of STAGING_SIZE elements. A CPU's are used where they lie.
#pragma once

#include "tile.cl"

#if SERIAL

#define STAGED __global
#define STAGING_SIZE 1

static STAGED const ELEMENT* stage_run(__global const ELEMENT* input, Tile tile, __local ELEMENT* staging) {
    return input + tile.first;
}

static STAGED ELEMENT* output_run(__global ELEMENT* output, Tile tile, __local ELEMENT* staging) {
    return output + tile.first;
}

static void write_staged(__local const ELEMENT* staging, uint size, __global ELEMENT* target) {}

#else

#define STAGED __local
#define STAGING_SIZE TILE_SIZE

/// The whole group calls this. ITEMS is odd, so that runs start in different banks.
static STAGED const ELEMENT* stage_run(__global const ELEMENT* input, Tile tile, __local ELEMENT* staging) {
    __global const ELEMENT* source = input + tile.first;
    if (tile.size == TILE_SIZE) {
        UNROLLED for (uint k = 0; k < ITEMS; ++k) {
            (staging + item_id())[k * GROUP_SIZE] = (source + item_id())[k * GROUP_SIZE];
        }
    } else {
        // With no branch, the loads are all in flight at once.
        UNROLLED for (uint k = 0; k < ITEMS; ++k) {
            (staging + item_id())[k * GROUP_SIZE] = source[min(k * GROUP_SIZE + item_id(), tile.size - 1)];
        }
    }
    // Global too: in place, a work-item later writes the last element, which several have read.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return staging + run_start();
}

/// Where the results for a run go until write_staged(). It may be the run itself.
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

#endif
