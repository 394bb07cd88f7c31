// The search in plain float32. A work-item keeps TILE_ROWS x TILE_UNITS scores in registers. The lanes of its
// vectors are rows, so that finding the best units never compares across lanes.
#include "best_two.cl"

#define VECTORS (TILE_ROWS / WIDTH)
#define PANEL_ROWS (ROW_TILES * TILE_ROWS)

/// Terms are packed as [tile][term][index within the tile].
static void store_terms(__global float* packed, uint tile_size, uint depth, uint index, uint quad,
                        float4 terms) {
    __global float* first = packed + (index / tile_size * depth + quad) * 4 * tile_size + index % tile_size;
    first[0] = terms.x;
    first[tile_size] = terms.y;
    first[2 * tile_size] = terms.z;
    first[3 * tile_size] = terms.w;
}

static void store_row_terms(__global float* packed, uint depth, uint row, uint quad, float4 terms) {
    store_terms(packed, PANEL_ROWS, depth, row, quad, terms);
}

static void store_lanes(__global uint4* candidates, BestTwo best) {
    union {
        BestTwo vectors;
        struct {
            float first[WIDTH];
            float second[WIDTH];
            uint first_unit[WIDTH];
            uint second_unit[WIDTH];
        } lanes;
    } both = {best};
    for (uint lane = 0; lane < WIDTH; ++lane) {
        candidates[lane] = pair_record(both.lanes.first_unit[lane], both.lanes.second_unit[lane],
                                       both.lanes.first[lane], both.lanes.second[lane]);
    }
}

/// Offers the tile of units that starts with `first_unit` to one tile of rows.
static void offer_tile(BestTwo best[VECTORS], const __global SCORES* row_terms,
                       const __global float* unit_terms, const __global float* biases, uint first_unit,
                       uint terms) {
    SCORES scores[TILE_UNITS][VECTORS];
#pragma unroll
    for (uint i = 0; i < TILE_UNITS * VECTORS; ++i) {
        scores[i / VECTORS][i % VECTORS] = (SCORES)(biases[first_unit + i / VECTORS]);
    }
#pragma unroll 2
    for (uint term = 0; term < terms; ++term) {
#pragma unroll
        for (uint i = 0; i < TILE_UNITS * VECTORS; ++i) {
            const uint v = i % VECTORS;
            scores[i / VECTORS][v] += row_terms[v * ROW_TILES] * unit_terms[i / VECTORS];
        }
        row_terms += VECTORS * ROW_TILES;
        unit_terms += TILE_UNITS;
    }
#pragma unroll
    for (uint i = 0; i < TILE_UNITS * VECTORS; ++i) {
        const uint v = i / TILE_UNITS;
        best[v] = offer(best[v], scores[i % TILE_UNITS][v], first_unit + i % TILE_UNITS);
    }
}

/// Each of the UNIT_TILES work-items that share a row leaves the best two of its own units in `candidates`.
/// A group has PANELS panels of rows, which all use a tile of units while it is in the nearest cache.
__kernel __attribute__((reqd_work_group_size(ROW_TILES, UNIT_TILES, 1))) void
search(const __global float* restrict rows, const __global float* restrict units,
       const __global float* restrict biases, uint depth, uint first_unit, uint end_unit, uint padded_rows,
       __global uint4* restrict candidates) {
    const uint terms = 4 * depth;
    const uint item = get_local_id(0);
    const uint sharer = get_local_id(1);
    const uint first_row = get_group_id(0) * PANELS * PANEL_ROWS;

    BestTwo best[PANELS * VECTORS];
    for (uint i = 0; i < PANELS * VECTORS; ++i) {
        best[i] = no_best_two();
    }
    for (uint tile = first_unit + sharer * TILE_UNITS; tile < end_unit; tile += UNIT_TILES * TILE_UNITS) {
#pragma unroll 1
        for (uint panel = 0; panel < PANELS; ++panel) {
            const __global float* panel_terms = rows + (first_row + panel * PANEL_ROWS) * terms;
            offer_tile(best + panel * VECTORS, (const __global SCORES*)panel_terms + item,
                       units + tile * terms, biases, tile, terms);
        }
    }
    for (uint i = 0; i < PANELS * VECTORS; ++i) {
        store_lanes(candidates + sharer * padded_rows + first_row + (i * ROW_TILES + item) * WIDTH, best[i]);
    }
}
