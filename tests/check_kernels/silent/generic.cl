// Correct OpenCL C 2.0: generic pointers, its atomics and the work-group functions.
typedef struct {
    int* values;
    int count;
} Span;

int total(Span span) {
    int sum = 0;
    for (const int* value = span.values; value != span.values + span.count; value++) {
        sum += *value;
    }
    return sum;
}

int* advance(int* pointer, int steps) {
    return pointer + steps;
}

__kernel void every_space(__global int* in, __global int* out, __local int* scratch) {
    const int id = get_global_id(0);
    int own[4] = {id, 1, 2, 3};
    *advance(scratch, get_local_id(0)) = id;
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    const Span spans[3] = {{own, 4}, {scratch, 64}, {in, 128}};
    int* chosen = spans[id % 3].values;
    int sum = total(spans[id % 3]) + vload2(1, chosen).y;
    sum += id % 3 == 2 ? to_global(chosen)[127] : 0;
    sum += id % 3 == 1 ? to_local(chosen)[63] : 0;
    sum += id % 3 == 0 ? to_private(chosen)[3] : 0;
    sum += *(__global int*)advance(in, id);
    if (id < 0) {
        printf("%s %d", id % 2 ? "odd" : "even", __func__[id % 4]);
    }
    float whole;
    out[id] = sum + (int)(4 * modf(id / 4.0f, &whole) + whole);
}

__kernel void atomics(__global atomic_int* out, __global atomic_int* state) {
    __local atomic_int count;
    if (get_local_id(0) == 0) {
        atomic_init(&count, 0);
    }
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    atomic_fetch_add_explicit(&count, 1, memory_order_relaxed, memory_scope_work_group);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add(out, atomic_load(&count));
    int seen = atomic_load_explicit(out + 1, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(out + 1, &seen, seen + 2)) {
    }
    atomic_flag_test_and_set((__global atomic_flag*)state);
    atomic_store(out + 2, 5);
}

__kernel void collectives(__global const int* in, __global int* out) {
    const int id = get_global_linear_id();
    int sum = work_group_scan_inclusive_add(in[id]) + work_group_broadcast(in[id], 3);
    if (work_group_any(id > 100)) {
        sum += work_group_reduce_max(id);
    }
    out[id] = sum;
}
