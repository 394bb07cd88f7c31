// Records all that a work-item can ask about its place, from a function that has no kernel argument to help
// it.
void describe_place(__global uint* record) {
    for (uint axis = 0; axis < 3; ++axis) {
        *record++ = get_global_id(axis);
        *record++ = get_global_size(axis);
        *record++ = get_group_id(axis);
        *record++ = get_num_groups(axis);
        *record++ = get_local_id(axis);
        *record++ = get_local_size(axis);
        *record++ = get_global_offset(axis);
    }
    *record = get_work_dim();
}

__kernel void places(__global uint* records) {
    const size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
    describe_place(records + 22 * (row * get_global_size(0) + get_global_id(0)));
}
