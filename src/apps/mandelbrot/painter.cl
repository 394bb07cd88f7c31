// A band of a picture. For each sample, `paint` is launched until no orbit is unfinished.
#include "colours.cl"
#if PERTURBED
#include "perturbed.cl"
#else
#include "direct.cl"
#endif

/// What a launch does; painter.hpp describes the fields.
typedef struct {
    REAL2 origin, step, centre;
    uint width, pitch, top, rows;
    uint first, last, limit;
    uint sample, samples;
    uint reference_end, skips_interior, number;
} Pass;

/// Adds a sample to a pixel's light. The last sample makes the colour.
INLINE void expose(uint pixel, float4 light, Pass pass, __global float4* lights, __global uchar* pixels) {
    if (pass.sample > 0) {
        light += lights[pixel];
    }
    if (pass.sample + 1 < pass.samples) {
        lights[pixel] = light;
    } else {
        vstore3(convert_uchar3(255 * native_sqrt(light.xyz / pass.samples) + 0.5f), pixel, pixels);
    }
}

/// Takes the orbits from iteration `first` to `last`, and paints those that end. The others wait in `xs`,
/// `ys`, `counts` and `positions`, and put the launch's number into `unfinished`. The sum of `tallies` grows
/// by the pixel centres that never escape.
__kernel void paint(Pass pass, __global const ushort* row_order, __global const REAL2* reference,
                    __global REAL* xs, __global REAL* ys, __global uint* counts, __global uint* positions,
                    __global uint* unfinished, __global float4* lights, __global uchar* pixels,
                    __global uint* tallies) {
    const uint column = get_global_id(0) * LANES;
    const uint row = get_global_id(1);
    if (column >= pass.pitch || row >= pass.rows) {
        return;
    }
    const uint index = (row * pass.pitch + column) / LANES;
    Points c = {FMA((REAL)column + LANE_NUMBERS, (Reals)pass.step.x, (Reals)pass.origin.x),
                (Reals)FMA((REAL)row_order[pass.top + row], pass.step.y, pass.origin.y)};

    Points orbit = {(Reals)0, (Reals)0};
    Counts count = 0;
    if (pass.first > 0) {
        count = LOAD(index, counts);
        if (!ANY(count == pass.first)) {
            return;
        }
        orbit = (Points){LOAD(index, xs), LOAD(index, ys)};
    }

#if PERTURBED
    uint position = pass.first > 0 ? positions[index] : 0;
    const Points z = follow(&orbit, &position, &count, c, pass.last, reference, pass.reference_end);
    positions[index] = position;
    c = (Points){pass.centre.x + c.x, pass.centre.y + c.y};
#else
    if (pass.skips_interior) {
        count = CONVERT(int, is_known_interior(c)) ? (Counts)pass.limit : count;
    }
    follow(&orbit, &count, c, pass.first, pass.last);
    const Points z = orbit;
#endif

    if (pass.limit - pass.last >= BLOCK) {
        STORE(count, index, counts);
        if (ANY(count == pass.last)) {
            STORE(orbit.x, index, xs);
            STORE(orbit.y, index, ys);
            atomic_xchg(unfinished, pass.number);
            return;
        }
    }

    float escapes[LANES];
    STORE(escape_counts(z, count, c, pass.limit), 0, escapes);
    uint inside = 0;
    for (uint lane = 0; lane < LANES && column + lane < pass.width; ++lane) {
        expose(row * pass.width + column + lane, light_of(escapes[lane]), pass, lights, pixels);
        inside += escapes[lane] == NEVER_ESCAPES;
    }
    if (pass.sample == 0 && inside > 0) {
        atomic_add(&tallies[(row * 8 + index) % TALLIES], inside);
    }
}
