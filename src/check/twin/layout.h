// The numbers that a twin and the host agree on. This file is both OpenCL C and C++.
#ifndef CLEAT_TWIN_LAYOUT_H
#define CLEAT_TWIN_LAYOUT_H

// The report buffer, in 32-bit words.
enum {
    twin_shape_at = 0,   // the launch's local size, as three extents in 2 words
    twin_stopped_at = 3, // nonzero once a work-group has left at a divergent barrier
    twin_records_at = 8,
    twin_record_words = 8,
    twin_record_count = 63,
    twin_report_words = 512, // what the host reads and clears
    twin_zeros_at = 512,     // where a blocked read goes
    twin_sink_at = 544,      // where a blocked write of inline assembly goes
    twin_sink_bytes = 128,
    twin_slots_at = 576 // for each slot of group memory: its owner, and how many work-items have left
};

enum { twin_extent_bits = 16 };

// A record: the first fault with its key, and how many there were.
enum { twin_key_at = 0, twin_count_at = 1, twin_worker_at = 2, twin_offset_at = 4, twin_other_at = 6 };

// A key: site, object and fault, from the lowest bit up.
enum { twin_object_shift = 18, twin_fault_shift = 28 };
enum { twin_lost_object = 1021, twin_null_object = 1022, twin_unbounded_object = 1023 };
enum {
    twin_bad_address = 1,
    twin_bad_mode,
    twin_bad_member_index,
    twin_bad_pixel,
    twin_unwritten_read,
    twin_unset_variable,
    twin_race,
    twin_divergence
};

// An object's traits. The low bits hold the binary logarithm of the bytes that share a race cell.
enum {
    twin_granule_mask = 7,
    twin_no_reads = 8,
    twin_no_writes = 16,
    twin_has_writers = 32, // a cell for the last writer of each granule
    twin_has_readers = 64, // and beside it one for a reader
    twin_has_marks = 128,  // a mark for each byte
    twin_in_local = 256,
    twin_unaddressed = 512, // a sampler with CLK_ADDRESS_NONE
    twin_normalized = 1024, // a sampler with normalized coordinates
    twin_in_svm = 2048
};

// A byte's mark.
enum { twin_written = 0, twin_never_written = 1, twin_copied_unwritten = 2 };

// A race cell: worker, barrier interval, site, payload and generation, from the lowest bit up.
enum {
    twin_lane_bits = 13,   // the worker in a cell of local memory
    twin_worker_bits = 27, // the worker in a cell of global memory
    twin_site_shift = 37,
    twin_unknown_site = 2047,
    twin_payload_shift = 48,
    twin_generation_shift = 60,
    twin_last_generation = 15,
    twin_unknown_partner = 2047, // a reader's payload: a second reader's lane plus 1 ...
    twin_across_groups = 2048    // ... and whether another work-group read too
};

// A writer's payload: its kind, and above it a hash of the value.
enum { twin_stores, twin_stores_same, twin_counts, twin_merges, twin_kind_mask = 3 };

// Where a work-item waits for its group: at the end, at a barrier (its site plus 1), before a call that may
// reach none, or in a loop that it is about to go round.
enum { twin_at_end = 0, twin_at_call = 0x40000, twin_at_turn = 0x60000, twin_at_fault = 0x7ffff };

// A work-group's memory starts with the ballots of the barrier check.
enum { twin_ballot_bytes = 32 };

// Pixel coordinates share a record's offset.
enum { twin_coordinate_bits = 21 };

#endif
