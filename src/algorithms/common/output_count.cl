// One work-item says how many elements there are for an output that has room for `capacity`.
#pragma once

static void deliver_count(ulong count, ulong capacity, __global ulong* target, BOUND_PARAMETERS) {
    *target = count;
#ifdef ROOM_FAULT
    if (count > capacity) {
        REPORT_FAULT(ROOM_FAULT, count, capacity);
    }
#endif
}
