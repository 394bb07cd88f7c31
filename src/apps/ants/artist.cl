// A picture of the colony: draw_ants, then draw_world. Pixel p shows the place `corner + p / zoom`.
#include "senses.cl"

#define FULL_COVER 32.0f

void cover_disc(__global uint* cover, int2 size, uint target, float2 centre, float radius) {
    const float reach = fmax(radius, 0.5f) + 0.5f;
    const float weight = FULL_COVER * fmin(4 * radius * radius, 1.0f);
    const int2 low = max(convert_int2(centre - reach + 0.5f), 0);
    const int2 high = min(convert_int2(centre + reach + 0.5f), size);
    for (int y = low.y; y < high.y; ++y) {
        for (int x = low.x; x < high.x; ++x) {
            const float2 away = (float2)(x, y) + 0.5f - centre;
            const float share = clamp(reach - sqrt(away.x * away.x + away.y * away.y), 0.0f, 1.0f);
            if (share > 0) {
                atomic_add(&cover[2 * (y * size.x + x) + target], (uint)(share * fmax(weight, 2.0f) + 0.5f));
            }
        }
    }
}

/// From afar an ant is a dot. From close by it has an abdomen, a thorax and a head.
__kernel void draw_ants(__global const struct Ant* ants, uint count, __global uint* cover, int2 size,
                        float2 corner, float zoom) {
    if (get_global_id(0) >= count) {
        return;
    }
    const struct Ant ant = ants[get_global_id(0)];
    const float2 centre = ((float2)(ant.x, ant.y) / (1 << cell_bits) - corner) * zoom;
    if (zoom < 4) {
        cover_disc(cover, size, ant.target, centre, 0.35f * zoom);
        return;
    }
    const float2 forward = (float2)(cosine(ant.heading), sine(ant.heading)) / (1 << cell_bits) * zoom;
    cover_disc(cover, size, ant.target, centre - 0.42f * forward, 0.25f * zoom);
    cover_disc(cover, size, ant.target, centre, 0.14f * zoom);
    cover_disc(cover, size, ant.target, centre + 0.3f * forward, 0.18f * zoom);
}

/// Light of a trail, which falls off quickly with its strength.
float glow(uint scent, uint target) {
    const float level = strength(scent, target) * (1.0f / full_scent);
    const float cubed = level * level * level;
    return cubed * cubed * cubed;
}

/// A cell's colour, in linear light.
float3 cell_colour(__global const uchar* ground, __global const uint* scent, uint cell) {
    const uchar kind = ground[cell];
    if (kind == wall) {
        return (float3)(0.075f, 0.08f, 0.11f);
    }
    if (kind == nest) {
        return (float3)(0.9f, 0.16f, 0.08f);
    }
    if (kind != open_ground) {
        const float grain = 0.7f + 0.3f / 0xff * (dice(cell, 0) & 0xff);
        return (float3)(0.2f, 0.72f, 0.12f) * grain * (0.25f + 0.75f / full_food * kind);
    }
    const float3 soil = (float3)(0.0015f, 0.002f, 0.005f);
    return soil + glow(scent[cell], to_nest) * (float3)(0.004f, 0.03f, 0.12f) +
           glow(scent[cell], to_food) * (float3)(0.3f, 0.06f, 0.008f);
}

/// Lays ants over a colour. However many share a pixel, they never quite saturate it.
float3 with_ants(float3 colour, float3 ant_colour, uint cover) {
    const float layers = cover / FULL_COVER;
    return colour + (ant_colour - colour) * (layers / (layers + 1.5f));
}

/// Blends the four nearest cells, and leaves `cover` empty for the next picture.
__kernel void draw_world(__global const uchar* ground, __global const uint* scent, uint stride,
                         int2 world_size, __global uint* cover, __global uchar* pixels, int2 size,
                         float2 corner, float zoom) {
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    if (pixel.x >= size.x || pixel.y >= size.y) {
        return;
    }
    const float2 last = convert_float2(world_size + (int)frame);
    const float2 place =
        clamp(corner + (convert_float2(pixel) + 0.5f) / zoom - 0.5f, (float2)(frame - 1), last);
    const int2 whole = convert_int2(place);
    const float2 part = place - convert_float2(whole);
    const uint cell = whole.y * stride + whole.x;
    const float3 upper = mix(cell_colour(ground, scent, cell), cell_colour(ground, scent, cell + 1), part.x);
    const float3 lower =
        mix(cell_colour(ground, scent, cell + stride), cell_colour(ground, scent, cell + stride + 1), part.x);
    float3 colour = mix(upper, lower, part.y);

    const uint index = pixel.y * size.x + pixel.x;
    const uint2 ants = vload2(index, cover);
    vstore2((uint2)0, index, cover);
    colour = with_ants(colour, (float3)(0.35f, 0.75f, 1.0f), ants.s1);
    colour = with_ants(colour, (float3)(1.0f, 0.72f, 0.2f), ants.s0);
    vstore3(convert_uchar3(255 * sqrt(colour)), index, pixels);
}
