// The marked lines read what has no value, and that value comes to matter.
typedef struct {
    int first;
    float2 second;
} Pair;

__kernel void private_arrays(__global const int* in, __global int* out, int one) {
    const int id = get_global_id(0);
    int bins[8];
    bins[in[id] % 8] += 1; // uninitialized-read
    out[id] = bins[in[id] % 8];

    int half_set[4];
    for (int index = 0; index < 2 * one; index++) {
        half_set[index] = index;
    }
    if (half_set[id % 4] > 0) { // uninitialized-read
        out[id]++;
    }
    float grid[2][2];
    grid[0][0] = grid[0][1] = grid[1][0] = 1;
    out[id] += grid[1][1]; // uninitialized-read
}

__kernel void lanes_and_members(__global const int* in, __global int* out) {
    const int id = get_global_id(0);
    float4 colour;
    colour.xyz = (float3)(1, 2, id);
    out[id] = dot(colour, colour) > 100; // uninitialized-read

    int4 lanes;
    lanes.xy = id;
    const int2 turned = (lanes * 2).zx; // uninitialized-read
    out[id] += turned.x;

    Pair pair;
    pair.first = id;
    pair.second.x = 1;
    const Pair copy = pair; // uninitialized-read
    out[id] += copy.second.y;
}

void set_if(bool sets, int* target) {
    if (sets) {
        *target = 1;
    }
}

int doubled(int value) {
    return 2 * value;
}

__kernel void some_paths(__global const int* in, __global int* out) {
    const int id = get_global_id(0);
    int index;
    if (id != 77) {
        index = id;
    }
    out[id] = in[index]; // uninitialized-read

    int behind_pointer;
    set_if(id < 100, &behind_pointer);
    out[id] += doubled(behind_pointer); // uninitialized-read

    for (int turn = 0; turn < 2; turn++) {
        int renewed;
        if (turn == 0) {
            renewed = 1;
        }
        switch (renewed) { // uninitialized-read
        case 1:
            out[id]++;
        }
    }
}

__kernel void far_from_its_use(__global const int* fresh, __global const half* spare, __global int* out) {
    __local int squares[64];
    const int id = get_global_id(0);
    const int lane = get_local_id(0);
    squares[lane] = fresh[id] * 3; // uninitialized-read
    barrier(CLK_LOCAL_MEM_FENCE);
    const int kept[2] = {0, squares[63 - lane]};
    out[id] = select(kept[0], kept[1], lane == 9);
}

__kernel void other_uses(__global const int* fresh, __global const half* spare, __global int* out) {
    const int id = get_global_id(0);
    atomic_add(out + id, fresh[id] & 0xff);            // uninitialized-read
    out[id] = vload_half2(id, spare).y > 0 && id == 5; // uninitialized-read
    out[id] += ((__global const int2*)fresh)->yyx.x;   // uninitialized-read
}

__kernel void lane_stored(__global int4* spare) {
    int4 position;
    position.xyz = 1;
    spare[get_global_id(0)] = position; // uninitialized-read
}

Pair half_made(int first) {
    Pair pair;
    pair.first = first;
    return pair; // uninitialized-read
}

__kernel void inside_expressions(__global const int* in, __global int* out) {
    const int id = get_global_id(0);
    out[id] = half_made(id).second.y;
    int never;
    out[id] = ({ 1 + never; });                                     // uninitialized-read
    int cells[4] __attribute__((aligned(16))), cell = cells[in[1]]; // uninitialized-read
    out[id] = cell;
    for (int counts[2], turn = 0; turn < 2; turn++) {
        out[id] = counts[turn]; // uninitialized-read
    }
}

__kernel void masked_but_not_built_up(__global const int* in, __global const int* fresh, __global int* out) {
    const int id = get_global_id(0);
    int all_small;
    all_small &= in[id] < 100; // uninitialized-read
    out[id] = all_small;
    int bits = fresh[id]; // uninitialized-read
    bits >>= 2;
    bits = bits & 0xff;
    out[id] = bits;
    out[id] = mad24(fresh[id], id, 1);       // uninitialized-read
    out[id] = (fresh[id] > 0) | (id != 100); // uninitialized-read
}
