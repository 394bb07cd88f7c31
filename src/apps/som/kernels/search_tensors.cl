// The search on tensor cores. A warp keeps TILE_ROWS x TILE_UNITS scores in registers. Operands are packed
// just as the lanes need them, so they come straight from the cache, with no local memory and no barrier.
#include "best_two.cl"
#include "tensor_product.cl"

#define ROW_OPERANDS (TILE_ROWS / 8)
#define UNIT_OPERANDS (TILE_UNITS / 8)
#define BLOCKS (ROW_OPERANDS / 2 * UNIT_OPERANDS)

/// Terms are packed as [tile][step of four quads][index within the tile][quad within the step].
static void store_terms(__global float* packed, uint tile_size, uint depth, uint index, uint quad,
                        float4 terms) {
    const uint step = index / tile_size * (depth / 4) + quad / 4;
    ((__global uint4*)packed)[(step * tile_size + index % tile_size) * 4 + quad % 4] = split_terms(terms);
}

static void store_row_terms(__global float* packed, uint depth, uint row, uint quad, float4 terms) {
    store_terms(packed, TILE_ROWS, depth, row, quad, terms);
}

/// The product of the two tails is below float32's precision, and is left out.
static void add_step(float4 scores[BLOCKS], const __global uint4* row_terms, const __global uint4* unit_terms,
                     uint lane) {
    Operand rows[ROW_OPERANDS];
    Operand units[UNIT_OPERANDS];
#pragma unroll
    for (uint i = 0; i < ROW_OPERANDS; ++i) {
        rows[i] = load_operand(row_terms + 32 * i, lane);
    }
#pragma unroll
    for (uint i = 0; i < UNIT_OPERANDS; ++i) {
        units[i] = load_operand(unit_terms + 32 * i, lane);
    }
#pragma unroll
    for (uint product = 0; product < 3; ++product) {
#pragma unroll
        for (uint block = 0; block < BLOCKS; ++block) {
            const uint upper = block / UNIT_OPERANDS * 2;
            scores[block] =
                add_products(scores[block], rows[upper], rows[upper + 1], product == 0 ? TAILS : HEADS,
                             units[block % UNIT_OPERANDS], product == 1 ? TAILS : HEADS, lane);
        }
    }
}

/// Each of the 4 * UNIT_TILES lanes that share a row leaves the best two of its own units in `candidates`.
__kernel __attribute__((reqd_work_group_size(32 * ROW_TILES, UNIT_TILES, 1))) void
search(const __global float* restrict rows, const __global float* restrict units,
       const __global float* restrict biases, uint depth, uint first_unit, uint end_unit, uint padded_rows,
       __global uint4* restrict candidates) {
    const uint lane = get_local_id(0) % 32;
    const uint split = get_local_id(1);
    const uint first_row = get_global_id(0) / 32 * TILE_ROWS;

    BestTwo best[ROW_OPERANDS];
#pragma unroll
    for (uint i = 0; i < ROW_OPERANDS; ++i) {
        best[i] = no_best_two();
    }
    for (uint tile = first_unit + split * TILE_UNITS; tile < end_unit; tile += UNIT_TILES * TILE_UNITS) {
        const uint own_unit = tile + lane % 4 * 2;
        float4 scores[BLOCKS];
#pragma unroll
        for (uint block = 0; block < BLOCKS; ++block) {
            scores[block] = ((const __global float2*)(biases + own_unit))[block % UNIT_OPERANDS * 4].xyxy;
        }
        const __global uint4* row_terms = (const __global uint4*)rows + first_row * depth;
        const __global uint4* unit_terms = (const __global uint4*)units + tile * depth;
#pragma unroll 1
        for (uint quad = 0; quad < depth; quad += 4) {
            add_step(scores, row_terms, unit_terms, lane);
            row_terms += 4 * TILE_ROWS;
            unit_terms += 4 * TILE_UNITS;
        }
#pragma unroll
        for (uint block = 0; block < BLOCKS; ++block) {
            const uint upper = block / UNIT_OPERANDS * 2;
            const uint unit = own_unit + block % UNIT_OPERANDS * 8;
            best[upper] = offer(offer(best[upper], scores[block].x, unit), scores[block].y, unit + 1);
            best[upper + 1] = offer(offer(best[upper + 1], scores[block].z, unit), scores[block].w, unit + 1);
        }
    }
    __global uint4* own = candidates + (4 * split + lane % 4) * padded_rows + first_row + lane / 4;
#pragma unroll
    for (uint i = 0; i < ROW_OPERANDS; ++i) {
        own[8 * i] = pair_record(best[i].first_unit, best[i].second_unit, best[i].first, best[i].second);
    }
}
