// The peer: one work-item for each move, and a byte for each point.

/// Turns the axes so that the one with index `first` comes first.
float3 turned(float3 value, int first) {
    return first == 0 ? value : first == 1 ? value.yzx : value.zxy;
}

/// Goes slice by slice along the move's longest axis, and in each tests only the points near the move.
kernel void cut_bytes(global uchar* bytes, global const float4* path, uint moves, int4 grid, float radius) {
    const uint index = get_global_id(0);
    if (index >= moves) {
        return;
    }
    const float3 reach = fabs(path[index + 1].xyz - path[index].xyz);
    const int axis = reach.x >= max(reach.y, reach.z) ? 0 : reach.y >= reach.z ? 1 : 2;
    const float3 start = turned(path[index].xyz, axis);
    const float3 move = turned(path[index + 1].xyz, axis) - start;
    const float3 last = turned(convert_float3(grid.xyz - 1), axis);
    const int3 stride = convert_int3(turned((float3)(grid.y * grid.z, grid.z, 1), axis));
    const float per_length_squared = 1 / max(dot(move, move), 1e-20f);
    const float per_advance = move.x != 0 ? 1 / move.x : 0;

    const int last_slice = floor(min(max(start.x, start.x + move.x) + radius, last.x));
    for (int slice = ceil(max(min(start.x, start.x + move.x) - radius, 0.0f)); slice <= last_slice; ++slice) {
        const float2 enter = start.yz + move.yz * clamp((slice - radius - start.x) * per_advance, 0.0f, 1.0f);
        const float2 leave = start.yz + move.yz * clamp((slice + radius - start.x) * per_advance, 0.0f, 1.0f);
        const int2 low = convert_int2(ceil(max(min(enter, leave) - radius, 0.0f)));
        const int2 high = convert_int2(floor(min(max(enter, leave) + radius, last.yz)));
        for (int row = low.x; row <= high.x; ++row) {
            for (int column = low.y; column <= high.y; ++column) {
                const float3 offset = (float3)(slice, row, column) - start;
                const float3 gap = offset - move * clamp(dot(offset, move) * per_length_squared, 0.0f, 1.0f);
                if (dot(gap, gap) <= radius * radius) {
                    bytes[slice * stride.x + row * stride.y + column * stride.z] = 1;
                }
            }
        }
    }
}
