// The colony's program: its step, and what happens between steps.
#include "step.cl"

/// Each work-item counts the crumbs on its part of the ground (x) and those that its part of the ants carry
/// (y).
__kernel void count_food(__global const uchar* ground, ulong cells, __global const struct Ant* ants,
                         ulong count, __global uint2* parts) {
    const ulong part = get_global_id(0);
    const ulong all = get_global_size(0);
    uint lying = 0;
    for (ulong cell = cells * part / all, end = cells * (part + 1) / all; cell < end; ++cell) {
        lying += ground[cell] & full_food;
    }
    uint carried = 0;
    for (ulong id = count * part / all, end = count * (part + 1) / all; id < end; ++id) {
        carried += ants[id].target == to_nest;
    }
    parts[part] = (uint2)(lying, carried);
}

/// Lays `paint` within `radius` of a line. The nest stays, and food does not replace a wall.
__kernel void paint_stroke(__global uchar* ground, uint stride, int2 size, float2 from, float2 to,
                           float radius, uchar paint) {
    const int2 place = (int2)(get_global_id(0), get_global_id(1));
    if (any(place >= size)) {
        return;
    }
    const float2 line = to - from;
    const float2 offset = convert_float2(place) + 0.5f - from;
    const float2 away = offset - line * clamp(dot(offset, line) / fmax(dot(line, line), 1e-6f), 0.0f, 1.0f);
    const uint cell = (place.y + frame) * stride + place.x + frame;
    const bool stays = ground[cell] == nest || (ground[cell] == wall && paint != open_ground);
    if (dot(away, away) <= radius * radius && !stays) {
        ground[cell] = paint;
    }
}
