// The chain for any device: no group waits for another, and the input is read twice.
#pragma once

#include "group_scan.cl"

#define CHAIN_CELLS GROUP_SIZE

/// One group turns the tiles' totals into running totals, between `summarize` and `sweep`.
GROUP_KERNEL void link_tiles(__global ulong* chain, uint tiles) {
    __local Carry cells[GROUP_SIZE];
    __global Carry* totals = (__global Carry*)chain;
    const uint share = (tiles + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint first = min(item_id() * share, tiles);
    const uint end = min(first + share, tiles);

    Total own = no_total();
    for (uint i = first; i < end; ++i) {
        own = followed_by(own, totals[i]);
    }
    scan_group(own.value, cells);
    Total running = up_to_item(no_total(), cells);
    for (uint i = first; i < end; ++i) {
        running = followed_by(running, totals[i]);
        totals[i] = running.value;
    }
}

/// The whole group of `summarize` calls this.
static void store_tile_total(Carry run_total, Tile tile, __global ulong* chain, __local Carry* cells) {
    store_group_total(run_total, run_count(tile), cells, (__global Carry*)chain + tile.index);
}

/// The total of this tile and all before it.
static Carry through_tile(Tile tile, __global const ulong* chain) {
    return ((__global const Carry*)chain)[tile.index];
}

static Tile claim_tile(ulong count, __global ulong* chain, __local uint* ticket) {
    return tile_at(get_group_id(0), count);
}

static void offer_runs(Carry run_total, Tile tile, __global ulong* chain, __local Carry* cells) {
    // A single work-item has no use for its own total, so the compiler drops the work behind it.
    if (!SERIAL) {
        scan_group(run_total, cells);
    }
}

static Total before_tile(Tile tile, __global ulong* chain, __local Carry* cells) {
    if (tile.index == 0) {
        return no_total();
    }
    return followed_by(no_total(), ((__global const Carry*)chain)[tile.index - 1]);
}
