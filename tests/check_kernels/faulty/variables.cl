// The marked lines use a private variable that cannot have a value yet. Its later uses are no news.

int total_of(__global const int* in, int count) {
    int total;
    for (int index = 0; index < count; index++) {
        total += in[index]; // uninitialized-read
    }
    return total + 1;
}

__kernel void without_values(__global const int* in, __global int* out, int n, int one) {
    const int id = get_global_id(0);
    int never;
    out[id] = never; // uninitialized-read
    out[id] += never;

    int sum;
    int best;
    float4 colour;
    for (int index = 0; index < 4 * one; index++) {
        sum = sum + in[index];  // uninitialized-read
        if (in[index] > best) { // uninitialized-read
            best = in[index];
        }
        colour += 1; // uninitialized-read
    }
    out[id] += sum + best + colour.x + total_of(in, n);
}

__kernel void in_some_work_items(__global const int* in, __global int* out, int n) {
    const int id = get_global_id(0);
    for (int step; step < n; step++) { // uninitialized-read
        out[id] += in[step];
    }
    float gain;
    if (id == 77) {
        out[id] += length((float2)gain); // uninitialized-read
    }
}
