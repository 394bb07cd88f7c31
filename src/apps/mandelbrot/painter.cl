// A band of a picture. For each sample, `iterate` runs as often as it takes, and then `shade` runs once.
//
// `band` is the padded width and the height, and `top` the first row. Pixel (i, j) of the picture stands for
// origin + (i, j) * step. An `iterate` that leaves work puts the number of its launch into `unfinished`.
#if PERTURBED
#include "perturbed.cl"
#else
#include "direct.cl"
#endif

#define STOPS 8

/// A cycle of colours, as square roots of light.
__constant float4 palette[STOPS] = {
    (float4)(0.02f, 0.02f, 0.10f, 0), (float4)(0.03f, 0.08f, 0.26f, 0), (float4)(0.09f, 0.40f, 0.72f, 0),
    (float4)(0.62f, 0.90f, 0.95f, 0), (float4)(1.00f, 0.96f, 0.80f, 0), (float4)(1.00f, 0.68f, 0.16f, 0),
    (float4)(0.76f, 0.22f, 0.10f, 0), (float4)(0.26f, 0.05f, 0.22f, 0),
};

float4 light_of(float smooth_count) {
    const float place = 0.5f * sqrt(max(smooth_count, 0.0f));
    const uint stop = (uint)place;
    const float4 colour = mix(palette[stop % STOPS], palette[(stop + 1) % STOPS], place - stop);
    return colour * colour;
}

/// Iterates each lane until |z|^2 exceeds `bound`, but at most `most` times, and returns how often.
__attribute__((always_inline)) Reals run_out(Reals* x, Reals* y, Reals cx, Reals cy, REAL bound, Reals most) {
    Reals turns = 0;
    Mask running = turns < most && NORM(*x, *y) <= bound;
    while (ANY(running)) {
        Reals next_x = *x;
        Reals next_y = *y;
        square_and_add(&next_x, &next_y, cx, cy);
        *x = running ? next_x : *x;
        *y = running ? next_y : *y;
        turns = running ? turns + 1 : turns;
        running = turns < most && NORM(*x, *y) <= bound;
    }
    return turns;
}

/// Ends the orbits and adds their light to the pixels'. The first sample decides `inside`, and the last one
/// writes the pixels, whose rows have no padding.
__kernel void shade(__global const REAL* xs, __global const REAL* ys, __global const uint* counts,
                    __global float4* lights, __global uchar* inside, __global uchar* pixels, uint2 band,
                    uint width, uint top, REAL2 origin, REAL2 step, uint limit, uint sample, uint samples) {
    const uint column = get_global_id(0) * LANES;
    const uint row = get_global_id(1);
    if (column >= band.x || row >= band.y) {
        return;
    }
    const uint index = (row * band.x + column) / LANES;
    const Reals cx = fma((REAL)column + LANE_NUMBERS, (Reals)step.x, (Reals)origin.x);
    const Reals cy = fma((REAL)(top + row), step.y, origin.y);
    Reals x = LOAD(index, xs);
    Reals y = LOAD(index, ys);
    const Counts count = LOAD(index, counts);
    Reals turns = run_out(&x, &y, cx, cy, 4, CONVERT(REAL, min(limit - count, (uint)BLOCK)));

    // Once |z| is large, each iteration doubles its logarithm, which so tells the fraction of an iteration.
    const Mask stays = NORM(x, y) <= 4;
    turns += run_out(&x, &y, cx, cy, 10000, stays ? (Reals)0 : (Reals)32);
    const WIDE(float) fraction = 2 - native_log2(native_log2(max(CONVERT(float, NORM(x, y)), 4.0f)));
    float smooth_counts[LANES];
    MASK staying[LANES];
    STORE(CONVERT(float, count) + CONVERT(float, turns) + fraction, 0, smooth_counts);
    STORE(stays, 0, staying);

    for (uint lane = 0; lane < LANES && column + lane < width; ++lane) {
        const uint pixel = row * width + column + lane;
        float4 light = staying[lane] ? (float4)0 : light_of(smooth_counts[lane]);
        if (sample == 0) {
            inside[pixel] = staying[lane] != 0;
        } else {
            light += lights[pixel];
        }
        if (sample + 1 < samples) {
            lights[pixel] = light;
        } else {
            vstore3(convert_uchar4(255 * sqrt(light / samples) + 0.5f).xyz, pixel, pixels);
        }
    }
}
