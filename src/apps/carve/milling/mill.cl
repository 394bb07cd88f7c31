// Lowers a height map, stroke by stroke. bins.hpp describes the input.
#include "cutter.cl"

kernel void clear_depths(global float* depths, uint count) {
    if (get_global_id(0) < count) {
        depths[get_global_id(0)] = 0;
    }
}

/// Positive floats are ordered as their bits are.
void note_overrun(global int* greatest, float overrun) {
    if (overrun > TOLERANCE) {
        atomic_max(greatest, as_int(overrun));
    }
}

/// Looks at a stroke that is about to cut material standing at `depth`. The tool is made a little thinner, so
/// that it does not hit a wall that it has cut itself.
void check_collisions(global int* overruns, Stroke stroke, float2 place, float depth, float thickness) {
    const float radius = max(stroke.cutter.radius - TOLERANCE, stroke.cutter.radius / 2);
    if (!passes_over(stroke, radius, place)) {
        return;
    }
    const Cutter thinner = {radius, min(stroke.cutter.corner, radius), stroke.cutter.cone};
    const float into_material = min(deepest_cut(stroke, thinner, place), thickness) - depth;
    if (stroke.is_rapid) {
        note_overrun(overruns, into_material - thinner.cone * TOLERANCE);
    }
    if (into_material > 0) {
        const Cutter shank = {radius, 0, 0};
        note_overrun(overruns + 1, deepest_cut(stroke, shank, place) - stroke.flute - depth);
    }
}

/// A work-item has one cell, and takes its bin's strokes in the job's order, so it knows what is still
/// standing at each. `tile` is the first column and row, and the numbers of both. For each stroke, `overruns`
/// gets how far it runs into material as a rapid, and how far it cuts past its flute.
kernel void mill_bins(global float* depths, global int* overruns, global const float16* strokes,
                      global const uint4* bins, global const uint* lists, uint bin_side, uint4 tile,
                      float2 cell_size, float thickness) {
    const uint squares_across = bin_side / SQUARE_SIDE;
    const uint item = get_global_id(0);
    const uint4 bin = bins[item / (bin_side * bin_side)];
    const uint square = item % (bin_side * bin_side) / (SQUARE_SIDE * SQUARE_SIDE);
    const uint2 cell = bin.xy + (uint2)(square % squares_across, square / squares_across) * SQUARE_SIDE +
                       (uint2)(item, item / SQUARE_SIDE) % SQUARE_SIDE;
    if (cell.x >= tile.z || cell.y >= tile.w) {
        return;
    }
    const float2 centre = (convert_float2(tile.xy + cell) + 0.5f) * cell_size;
    float depth = depths[cell.y * tile.z + cell.x];
    for (uint entry = bin.z; entry < bin.w && depth < thickness; ++entry) {
        const uint index = lists[entry];
        const Stroke stroke = load_stroke(strokes + index);
        const float deepest_tip = stroke.start_depth + stroke.drop;
        const float2 place = place_along(stroke, centre);
        if (deepest_tip <= depth || !passes_over(stroke, stroke.cutter.radius, place)) {
            continue;
        }
        const float cut = deepest_cut(stroke, stroke.cutter, place);
        if (cut > depth) {
            if (stroke.is_rapid || deepest_tip - depth > stroke.flute) {
                check_collisions(overruns + 2 * index, stroke, place, depth, thickness);
            }
            depth = min(cut, thickness);
        }
    }
    depths[cell.y * tile.z + cell.x] = depth;
}
