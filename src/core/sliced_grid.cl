// Put before a program so that a piece of a launch sees the grid of the whole launch.
//
// A piece is a run of the whole grid's work-groups, counted along x, then y, then z, and laid out along x.
// Any function can read the global offset, so that carries the description (see slicing.cpp):
//   offset 0   the piece's first group
//   offset 1   the number of groups along x
//   offset 2   the dimensions in 2 bits, then the groups along y; in 3-D those take 14 bits, and z follows.
//              Bit 30 marks a piece. Without it, the launch is a whole one, and the driver's values stand.

uint cleat_offset(uint axis) {
#ifdef POCL_DEVICE_ADDRESS_BITS
    // For a small grid, PoCL lets its optimizer assume that the offset is under 65,536 too.
    volatile
#endif
        const uint offset = get_global_offset(axis);
    return offset;
}

bool cleat_is_whole(void) {
    return (cleat_offset(2) >> 30) == 0;
}

uint cleat_work_dim(void) {
    return cleat_is_whole() ? get_work_dim() : cleat_offset(2) & 3;
}

size_t cleat_num_groups(uint axis) {
    if (cleat_is_whole()) {
        return get_num_groups(axis);
    }
    const uint rest = (cleat_offset(2) >> 2) & 0xfffffff;
    if (axis == 0) {
        return cleat_offset(1);
    }
    if (axis >= cleat_work_dim()) {
        return 1;
    }
    if (cleat_work_dim() == 2) {
        return rest;
    }
    return axis == 1 ? rest & 0x3fff : rest >> 14;
}

size_t cleat_group_id(uint axis) {
    if (cleat_is_whole()) {
        return get_group_id(axis);
    }
    const uint group = cleat_offset(0) + (uint)get_group_id(0);
    if (axis >= cleat_work_dim()) {
        return 0;
    }
    if (cleat_work_dim() == 1) {
        return group;
    }
    const uint row = group / (uint)cleat_num_groups(0);
    if (axis == 0) {
        return group - row * (uint)cleat_num_groups(0);
    }
    return axis == 1 ? row % (uint)cleat_num_groups(1) : row / (uint)cleat_num_groups(1);
}

size_t cleat_global_size(uint axis) {
    if (cleat_is_whole()) {
        return get_global_size(axis);
    }
    return axis < 3 ? cleat_num_groups(axis) * get_local_size(axis) : 1;
}

size_t cleat_global_id(uint axis) {
    if (cleat_is_whole()) {
        return get_global_id(axis);
    }
    return axis < 3 ? cleat_group_id(axis) * get_local_size(axis) + get_local_id(axis) : 0;
}

size_t cleat_global_offset(uint axis) {
    return cleat_is_whole() ? get_global_offset(axis) : 0;
}

size_t cleat_global_linear_id(void) {
    const size_t x = cleat_global_id(0) - cleat_global_offset(0);
    const size_t y = cleat_global_id(1) - cleat_global_offset(1);
    const size_t z = cleat_global_id(2) - cleat_global_offset(2);
    return (z * cleat_global_size(1) + y) * cleat_global_size(0) + x;
}

#undef get_work_dim
#undef get_num_groups
#undef get_group_id
#undef get_global_size
#undef get_global_id
#undef get_global_linear_id
#undef get_global_offset
#define get_work_dim cleat_work_dim
#define get_num_groups cleat_num_groups
#define get_group_id cleat_group_id
#define get_global_size cleat_global_size
#define get_global_id cleat_global_id
#define get_global_linear_id cleat_global_linear_id
#define get_global_offset cleat_global_offset
