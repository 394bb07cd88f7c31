// output[i] = input_at(i).
#include "../common/streaming.cl"
#include "../common/tile.cl"

// Results are computed before any of their batch is stored, since the output may be an input.
#define TILE_PACKS (ITEMS / PACK)
#define BATCH (TILE_PACKS < 16 ? TILE_PACKS : 16)

static OUTPUT_PACK evaluate_pack(ulong index, BOUND_PARAMETERS) {
#if PACK > 1
    PACK_OF(ELEMENT) results;
    input_pack(index, results.elements);
    return results.whole;
#else
    return input_at(index);
#endif
}

static void compute_short_tile(Tile tile, __global ELEMENT* output, BOUND_PARAMETERS) {
    const ulong end = tile.first + tile.size;
    for (ulong index = tile.first / PACK + item_id(); index < end / PACK; index += GROUP_SIZE) {
        ((__global OUTPUT_PACK*)output)[index] = evaluate_pack(index, BOUND);
    }
    for (ulong i = end / PACK * PACK + item_id(); i < end; i += GROUP_SIZE) {
        output[i] = input_at(i);
    }
}

#define STREAMS_LINES (STREAMING && SERIAL && BATCH == 16)
#define BATCH_LINES (BATCH * sizeof(OUTPUT_PACK) / sizeof(uint16))

#if STREAMS_LINES

/// Streams whole cache lines or nothing. Given single elements, a compiler may stream only some of a line,
/// which takes up to 80 times as long.
static void stream_batch(const OUTPUT_PACK* results, __global OUTPUT_PACK* packs) {
    union {
        OUTPUT_PACK results[BATCH];
        uint16 lines[BATCH_LINES];
    } batch;
    UNROLLED for (uint k = 0; k < BATCH; ++k) {
        batch.results[k] = results[k];
    }
    if ((size_t)packs % sizeof(uint16) == 0) {
        UNROLLED for (uint line = 0; line < BATCH_LINES; ++line) {
            STORE((__global uint16*)packs + line, batch.lines[line]);
        }
    } else {
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            packs[k] = results[k];
        }
    }
}

#endif

static void compute_full_tile(Tile tile, __global OUTPUT_PACK* packs, BOUND_PARAMETERS) {
#if SERIAL // vectors across batches would gather and scatter
#pragma clang loop vectorize(disable)
#endif
    for (uint batch = 0; batch < TILE_PACKS / BATCH; ++batch) {
        const ulong start = tile.first / PACK + batch * BATCH * GROUP_SIZE + item_id();
        OUTPUT_PACK results[BATCH];
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            results[k] = evaluate_pack(start + k * GROUP_SIZE, BOUND);
        }
#if STREAMS_LINES
        stream_batch(results, packs + start);
#else
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            STORE(packs + start + k * GROUP_SIZE, results[k]);
        }
#endif
    }
}

GROUP_KERNEL void transform(BOUND_FROM_HOST, __global ELEMENT* output, ulong output_offset, ulong count) {
    START_READING();
    output += output_offset;
    const Tile tile = tile_at(get_group_id(0), count);
    if (tile.size < TILE_SIZE) {
        compute_short_tile(tile, output, BOUND);
    } else {
        compute_full_tile(tile, (__global OUTPUT_PACK*)output, BOUND);
    }
    REPORT_STRAY_READS();
}
