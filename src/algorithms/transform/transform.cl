// output[i] = expression(), of INPUTS inputs.
#include "../common/streaming.cl"
#include "../common/tile.cl"

// Results are computed before any of their batch is stored, since the output may be an input.
#define TILE_PACKS (ITEMS / PACK)
#define BATCH (TILE_PACKS < 16 ? TILE_PACKS : 16)

static RESULT evaluate(FIRST_INPUT x, SECOND_INPUT y, ulong i, ulong8 constants) {
#if INPUTS == 0
    return expression(i, constants);
#elif INPUTS == 1
    return expression(x, i, constants);
#else
    return expression(x, y, i, constants);
#endif
}

static RESULT_PACK evaluate_pack(__global const FIRST_INPUT* x, __global const SECOND_INPUT* y, ulong index,
                                 ulong8 constants) {
    PACK_OF(FIRST_INPUT) xs;
    PACK_OF(SECOND_INPUT) ys;
    PACK_OF(RESULT) results;
    xs.whole = INPUTS > 0 ? ((__global const FIRST_INPUT_PACK*)x)[index] : 0;
    ys.whole = INPUTS > 1 ? ((__global const SECOND_INPUT_PACK*)y)[index] : 0;
    UNROLLED for (uint lane = 0; lane < PACK; ++lane) {
        results.elements[lane] =
            evaluate(xs.elements[lane], ys.elements[lane], index * PACK + lane, constants);
    }
    return results.whole;
}

GROUP_KERNEL void transform(__global const FIRST_INPUT* x, ulong x_offset, __global const SECOND_INPUT* y,
                            ulong y_offset, __global RESULT* output, ulong output_offset, ulong count,
                            ulong8 constants) {
    x += x_offset;
    y += y_offset;
    output += output_offset;
    __global RESULT_PACK* packs = (__global RESULT_PACK*)output;
    const Tile tile = tile_at(get_group_id(0), count);
    if (tile.size < TILE_SIZE) {
        for (ulong index = tile.first / PACK + item_id(); index < count / PACK; index += GROUP_SIZE) {
            packs[index] = evaluate_pack(x, y, index, constants);
        }
        for (ulong i = count / PACK * PACK + item_id(); i < count; i += GROUP_SIZE) {
            output[i] = evaluate(INPUTS > 0 ? x[i] : 0, INPUTS > 1 ? y[i] : 0, i, constants);
        }
        return;
    }
#if SERIAL // vectors across batches would gather and scatter
#pragma clang loop vectorize(disable)
#endif
    for (uint batch = 0; batch < TILE_PACKS / BATCH; ++batch) {
        const ulong start = tile.first / PACK + batch * BATCH * GROUP_SIZE + item_id();
        RESULT_PACK results[BATCH];
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            results[k] = evaluate_pack(x, y, start + k * GROUP_SIZE, constants);
        }
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            STORE(packs + start + k * GROUP_SIZE, results[k]);
        }
    }
}
