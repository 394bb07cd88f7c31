// A kernel that needs cleared memory has the parameters ZEROS, and finds it in `zeros`. In return, all its
// work-items call CLEAR_NEXT_ZEROS(). That spares a launch, which takes longer than a small array's work.
#pragma once

#define ZEROS __global uint *zeros, __global uint *next_zeros, uint zero_words
#define CLEAR_NEXT_ZEROS() clear_across_groups(next_zeros, zero_words)

// The first words hold a counter, which has a cache line to itself.
#define COUNTER_WORDS 32

static void clear_across_groups(__global uint* words, uint count) {
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
        words[i] = 0;
    }
}
