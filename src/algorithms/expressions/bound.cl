// How a kernel reads what the host has put into its Bindings. The host writes the functions and macros:
//
//     BOUND_FROM_HOST             a kernel's first parameters; it then starts with START_READING()
//     BOUND_PARAMETERS, BOUND     pass all that on to a function
//     name_at(index)              an element of the input `name`
//     name_pack(index, elements)  sets the PACK elements from index * PACK on, with one load for each array
//     FOR_STREAMED_ARRAYS(each)   calls `each` with the start of every array that is read in order
//     operation(a, b), condition(x, index)
//     REPORT_STRAY_READS()        comes after a work-item's last read
//
// Names that the user's code can see start with cleat_.

#define CLEAT_WORDS_OF(type)                                                                                 \
    union {                                                                                                  \
        ulong words[(sizeof(type) + 7) / 8];                                                                 \
        type value;                                                                                          \
    }

// A work-item keeps its last read out of range in `cleat_stray`: the fault's number plus 1, and the index.
// With no branch, its loads stay in flight together.
#define START_READING()                                                                                      \
    ulong2 cleat_last_stray = 0;                                                                             \
    ulong2* const cleat_stray = &cleat_last_stray

static bool cleat_is_inside(ulong index, ulong size, uint fault, ulong2* stray) {
    *stray = index < size ? *stray : (ulong2)(fault + 1, index);
    return index < size;
}

#define CLEAT_REPORT_STRAY_READ()                                                                            \
    if (cleat_stray->x != 0) {                                                                               \
        REPORT_FAULT(cleat_stray->x - 1, cleat_stray->y, CLEAT_SIZE_AT(cleat_stray->x - 1));                 \
    }

// As in core/fault_watch.hpp.
#define CLEAT_FAULT_PARAMETERS                                                                               \
    __global uint *cleat_claim, __global ulong *cleat_report, ulong cleat_first_place
#define CLEAT_FAULTS cleat_claim, cleat_report, cleat_first_place

/// Makes the queue's next wait throw the text of a fault that the host has added.
#define REPORT_FAULT(fault, value, limit) cleat_report_fault(fault, value, limit, CLEAT_FAULTS)

static void cleat_report_fault(ulong fault, ulong value, ulong limit, CLEAT_FAULT_PARAMETERS) {
    if (atomic_xchg(cleat_claim, 1) == 0) {
        cleat_report[0] = cleat_first_place + fault;
        cleat_report[1] = value;
        cleat_report[2] = limit;
    }
}
