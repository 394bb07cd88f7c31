// Unwritten values that are computed with, and then dropped or overwritten.
typedef struct {
    int first;
    float2 second;
} Pair;
typedef struct {
    int count;
    int values[20];
} Stack;

__kernel void dropped_by_a_choice(__global const int* fresh, __global int* out, int one) {
    __local int cell[64];
    const int id = get_global_id(0);
    const int lane = get_local_id(0);
    if (lane < 5) {
        cell[lane] = lane;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const int next = cell[lane] + 1;
    if (lane < 5) {
        out[id] = next;
    }
    const int sign = next > 0 ? 1 : -1;
    out[id] += lane < 5 ? sign : 0;
    if (next > 2 && lane < 5) {
        out[id]++;
    }
    out[id] += next * (lane < 5) + (next & -(lane < 5)) + select(0, next, lane < 5) + (fresh[id] + 1) * 0;
    out[id] += mad24(lane < 5, next, mul24(next, lane < 5)) + ((next > 2) | (lane >= 5));
    const int4 mixed = select((int4)(id), vload4(0, fresh) + 1, (int4)(0, -1, one - 1, -1));
    out[id] += mixed.x + mixed.z + shuffle(mixed, (uint2)(0, 2)).y;
}

// The tail of the tile is scanned along with the rest, and never reaches a lane below it.
__kernel void scan_with_a_tail(__global const int* in, __global int* out) {
    __local int tile[64];
    const int lane = get_local_id(0);
    if (lane < 40) {
        tile[lane] = in[lane];
    }
    for (int reach = 1; reach < 64; reach *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const int sum = tile[lane] + (lane >= reach ? tile[lane - reach] : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[lane] = sum;
    }
    if (lane < 40) {
        out[get_global_id(0)] = tile[lane];
    }
}

Pair moved(Pair pair, int unused) {
    pair.first += 1;
    pair.second *= 2;
    return pair;
}

void push(Stack* stack, int value) {
    stack->values[stack->count++] = value;
}

__kernel void unused_parts(__global int* out, int one) {
    const int id = get_global_id(0);
    int never;
    float4 colour;
    colour.wx = (float2)(id, 1);
    colour = sqrt(colour * colour).wzyx;
    out[id] = colour.x + length(colour.xw) + as_int4(colour).w % 2;

    Pair pair;
    pair.first = id;
    pair.second.y = 3;
    const Pair result = moved(pair, never);
    const Pair listed[2] = {{never, (float2)(1, never)}, result};
    out[id] += result.first + listed[1].second.y + listed[0].second.x;

    Stack stack;
    stack.count = 0;
    push(&stack, id);
    const Stack copy = stack;
    out[id] += copy.values[copy.count - one] + stack.values[0];
}

void clear_bytes(uchar* bytes, int count) {
    for (int index = 0; index < count; index++) {
        bytes[index] = 0;
    }
}

__kernel void written_another_way(__global const int* in, __global const int* fresh, __global int* out,
                                  int one) {
    const int id = get_global_id(0);
    int cleared[4], *walker = cleared;
    clear_bytes((uchar*)walker, sizeof cleared * one);
    int stored[4];
    vstore4(vload4(0, in), 0, stored);
    union {
        ushort halves[2];
        uint word;
    } pun;
    pun.halves[0] = pun.halves[1] = id;
    uint word;
    for (int byte = 0; byte < 4 * one; byte++) {
        word = word << 8 | in[byte];
    }
    int replaced = fresh[id] + 1;
    replaced = id;
    out[id] = cleared[id % 4] + stored[id % 4] + pun.word + word + replaced;
}

// The pointer's origin is lost on its way, and its target is still written.
__kernel void written_through_memory(__global int* out) {
    int target[2];
    int* pointers[2] = {target, target + 1};
    *pointers[get_global_id(0) % 2] = 4;
    out[get_global_id(0)] = target[get_global_id(0) % 2];
}

__kernel void padded_vectors(__global int4* spare, __global int* out) {
    const int id = get_global_id(0);
    spare[id].xyz = id;
    spare[id] = spare[id] * 2 + 1;
    out[id] = spare[id].z;
}

typedef struct {
    int narrow;
    long wide;
} Gapped;

__kernel void padding_copied_as_words(__global int* spare, __global int* out) {
    __local Gapped cells[64];
    const int id = get_global_id(0);
    union {
        Gapped value;
        int words[4];
    } view;
    view.value.narrow = view.value.wide = id;
    Gapped plain;
    plain.narrow = plain.wide = id;
    cells[get_local_id(0)] = plain;
    atomic_xchg(spare + id, view.words[1] | ((int*)&plain)[1] | ((__local int*)(cells + get_local_id(0)))[1]);
    out[id] = view.words[0];
}

__kernel void declared_together(__global const int* in, __global int* out) {
    const int id = get_global_id(0);
    float cosine, sine = sincos(0.0f, &cosine), both[2] = {sine, cosine}, sum = both[0] + both[in[1]];
    char text[] = ",;)", (*whole)[4] = &text, rest[2] __attribute__((aligned(2)));
    __global const int *starts[2], *last = (starts[1] = in + 1);
    Pair pair;
    __auto_type deduced = in[id];
    pair.first = rest[0] = *&deduced;
    out[id] = sum + (*whole)[id % 4] + rest[0] + *last + moved(pair, 0).first + ({ cosine + 1; });
}

typedef struct {
    int count;
    int2 lanes;
    int row[4];
} Made;

Made made_from(int value) {
    const Made made = {value, (int2)(value, 2 * value), {value, 1, 2, 3}};
    return made;
}

__kernel void parts_of_results(__global const int* in, __global int* out) {
    const int id = get_global_id(0), first = made_from(in[id]).count;
    if ((made_from(id).lanes).y > 8) {
        out[id] = first + made_from(id).row[in[id] % 4];
    }
    for (int turn = made_from(0).count; turn < made_from(2).lanes.x; turn += made_from(1).row[1]) {
        out[id] += made_from(in[id]).lanes.yx.x;
    }
}
