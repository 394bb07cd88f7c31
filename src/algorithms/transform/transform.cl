// output[i] = expression(), of INPUTS inputs.
#include "../common/streaming.cl"
#include "../common/tile.cl"

// Results are computed before any of their batch is stored, since the output may be an input.
#define BATCH (ITEMS < 16 ? ITEMS : 16)

static RESULT evaluate(__global const FIRST_INPUT* x, __global const SECOND_INPUT* y, ulong i,
                       ulong8 constants) {
#if INPUTS == 0
    return expression(i, constants);
#elif INPUTS == 1
    return expression(x[i], i, constants);
#else
    return expression(x[i], y[i], i, constants);
#endif
}

GROUP_KERNEL void transform(__global const FIRST_INPUT* x, ulong x_offset, __global const SECOND_INPUT* y,
                            ulong y_offset, __global RESULT* output, ulong output_offset, ulong count,
                            ulong8 constants) {
    x += x_offset;
    y += y_offset;
    output += output_offset;
    const Tile tile = tile_at(get_group_id(0), count);
    if (tile.size < TILE_SIZE) {
        for (ulong i = tile.first + item_id(); i < count; i += GROUP_SIZE) {
            output[i] = evaluate(x, y, i, constants);
        }
        return;
    }
    for (uint batch = 0; batch < ITEMS / BATCH; ++batch) {
        const ulong start = tile.first + batch * BATCH * GROUP_SIZE + item_id();
        RESULT results[BATCH];
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            results[k] = evaluate(x, y, start + k * GROUP_SIZE, constants);
        }
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            STORE(output + start + k * GROUP_SIZE, results[k]);
        }
    }
}
