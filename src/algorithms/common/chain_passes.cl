// The chain for any device: no group waits for another, and the input is read twice.
#pragma once

#include "group_scan.cl"

// With `is_linked`, link_tiles() has run on the totals. Without, each tile adds up those before it.
#define CHAIN_PARAMETERS __global ulong *tile_totals, uint is_linked
#define CHAIN tile_totals, is_linked

/// The whole group calls this, to prepare `cells` with the total of each work-item's `share` of the `totals`.
static void scan_shares(__global const Carry* totals, uint count, uint share, __local Carry* cells,
                        BOUND_PARAMETERS) {
    const uint first = item_id() * share;
    Carry own =
        first < count ? totals[first] : zero_carry(); // a loop on a Total here aborts PoCL 6's compiler
    for (uint i = first + 1; i < min(first + share, count); ++i) {
        own = combine(own, totals[i]);
    }
    scan_group(own, cells, BOUND);
}

/// One group turns the tiles' totals into running totals, between `summarize` and `sweep`.
GROUP_KERNEL void link_tiles(BOUND_FROM_HOST, __global ulong* tile_totals, uint tiles) {
    __local Carry cells[GROUP_SIZE];
    START_READING();
    __global Carry* totals = (__global Carry*)tile_totals;
    const uint share = (tiles + GROUP_SIZE - 1) / GROUP_SIZE;
    scan_shares(totals, tiles, share, cells, BOUND);
    Total running = up_to_item(no_total(), cells, BOUND);
    for (uint i = item_id() * share; i < min((item_id() + 1) * share, tiles); ++i) {
        running = followed_by(running, totals[i], BOUND);
        totals[i] = running.value;
    }
}

/// The whole group of `summarize` calls this.
static void store_tile_total(Carry run_total, Tile tile, CHAIN_PARAMETERS, __local Carry* cells,
                             BOUND_PARAMETERS) {
    scan_group(run_total, cells, BOUND);
    if (item_id() == 0) {
        ((__global Carry*)tile_totals)[tile.index] = total_of_first(run_count(tile), cells, BOUND);
    }
}

/// The total of this tile and all before it. Only for a CPU, whose chain is always linked.
static Carry through_tile(Tile tile, CHAIN_PARAMETERS) {
    return ((__global const Carry*)tile_totals)[tile.index];
}

static Tile claim_tile(ulong count, CHAIN_PARAMETERS, __local uint* ticket) {
    return tile_at(get_group_id(0), count);
}

static void offer_runs(Carry run_total, Tile tile, CHAIN_PARAMETERS, __local Carry* cells, BOUND_PARAMETERS) {
    // A single work-item has no use for its own total, so the compiler drops the work behind it.
    if (!SERIAL) {
        scan_group(run_total, cells, BOUND);
    }
}

static Total before_tile(Tile tile, CHAIN_PARAMETERS, __local Carry* cells, BOUND_PARAMETERS) {
    __global const Carry* totals = (__global const Carry*)tile_totals;
    if (tile.index == 0) {
        return no_total();
    }
    if (SERIAL || is_linked) {
        return followed_by(no_total(), totals[tile.index - 1], BOUND);
    }
    const uint share = (tile.index + GROUP_SIZE - 1) / GROUP_SIZE;
    scan_shares(totals, tile.index, share, cells + GROUP_SIZE, BOUND);
    return followed_by(no_total(),
                       total_of_first((tile.index + share - 1) / share, cells + GROUP_SIZE, BOUND), BOUND);
}
