// Variables that start with no value, in a kernel whose results do not depend on that.
typedef struct {
    int first;
    int second;
    int unused;
} Triple;

void set_to_five(const int* target) {
    *(int*)target = 5;
}

int filled_in_parts(int id) {
    int4 lanes;
    lanes.x = id;
    lanes.yz = 2;
    lanes += 1;
    Triple triple;
    triple.first = lanes.x;
    triple.second = lanes.y;
    const Triple copy = triple;
    int pair[2];
    pair[1] = copy.first + copy.second;
    int five;
    set_to_five(&five);
    float whole;
    fract(2.5f, &whole);
    return pair[1] + five + whole;
}

__kernel void unused_or_set_in_time(__global const int* in, __global int* out, int n, int one) {
    const int id = get_global_id(0);
    int same = same;
    int again;
    again = again;
    int spare;
    const int spare_copy = spare;
    const int4 padded = (int4)(id, 1, 2, spare);
    (void)spare;
    out[id] = padded.x + (one ? 1 : spare) + sizeof(spare);
    if (id >= n) {
        out[id] = 2 * spare;
    }

    int ignored_count;
    int sum;
    int best;
    int older;
    int newer;
    int guarded;
    for (int index = 0; index < 4 * one; index++) {
        ignored_count++;
        sum = index == 0 ? in[id] : sum + in[index];
        if (index == 0 || in[index] > best) {
            best = in[index];
        }
        older = newer;
        newer = in[index];
    }
    if (id < n) {
        guarded = 3;
    }
    out[id] += sum + best + older + guarded + filled_in_parts(id);
}
