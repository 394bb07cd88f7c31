/// The area of one strip under 4 / (1 + x^2), whose integral from 0 to 1 is pi.
__kernel void strip_areas(__global float* areas) {
    const float width = 1.0f / get_global_size(0);
    const float x = (get_global_id(0) + 0.5f) * width;
    areas[get_global_id(0)] = width * 4 / (1 + x * x);
}

/// The nth number of the SplitMix64 sequence, which needs none of the earlier ones.
ulong random_bits(ulong n) {
    ulong bits = (n + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/// Throws a dart at the unit square. It lands in the quarter circle with a chance of pi / 4.
__kernel void throw_darts(__global uchar* hits) {
    const float2 dart = convert_float2(as_uint2(random_bits(get_global_id(0)))) * 0x1p-32f;
    hits[get_global_id(0)] = dot(dart, dart) < 1;
}
