#pragma once

#include "check/api/bridge.hpp"

#include <atomic>
#include <bit>

namespace cleat::check {

/// Finds the heap block around any address, without locks and in fixed memory.
///
/// Blocks of 2^k to 2^(k+1) bytes have a table of their own, indexed by address / 2^k, so no two neighbours
/// want the same slot, and a block starts at most two slots before any of its bytes. Blocks far apart can
/// collide, and the later one then stays unknown. `capacity` is what malloc_usable_size() gives.
class BlockTable {
public:
    void add(const HeapBlock& block, std::size_t capacity) {
        Slot& slot = slot_of(block.start, level_of(capacity));
        std::uintptr_t holder = 0;
        if (slot.start.compare_exchange_strong(holder, block.start) || holder == block.start) {
            slot.allocated_by.store(block.allocated_by, std::memory_order_relaxed);
            slot.is_watched.store(false, std::memory_order_relaxed);
            slot.size.store(block.size, std::memory_order_release);
        }
    }

    /// The block's size if it is watched, or else 0.
    std::size_t watched_size(std::uintptr_t start, std::size_t capacity) {
        const Slot& slot = slot_of(start, level_of(capacity));
        return slot.start == start && slot.is_watched ? slot.size.load() : 0;
    }

    /// Returns the block as it was known.
    HeapBlock remove(std::uintptr_t start, std::size_t capacity) {
        Slot& slot = slot_of(start, level_of(capacity));
        if (slot.start != start) {
            return {};
        }
        const HeapBlock block{start, slot.size, slot.allocated_by};
        slot.size.store(0, std::memory_order_relaxed);
        slot.start.store(0, std::memory_order_release);
        return block;
    }

    HeapBlock watch(std::uintptr_t address) {
        for (unsigned level = smallest_level; level <= largest_level; ++level) {
            for (std::uintptr_t back = 0; back < 3; ++back) {
                Slot& slot = slot_of(address - (back << level), level);
                const HeapBlock block{slot.start, slot.size, slot.allocated_by};
                if (block.start != 0 && address - block.start < block.size && slot.start == block.start) {
                    slot.is_watched = true;
                    return block;
                }
            }
        }
        return {};
    }

private:
    static constexpr unsigned smallest_level = 3;
    static constexpr unsigned largest_level = 40;
    static constexpr unsigned slot_bits = 16;

    struct Slot {
        std::atomic<std::uintptr_t> start;
        std::atomic<std::size_t> size; ///< 0 while the slot changes hands
        std::atomic<const void*> allocated_by;
        std::atomic<bool> is_watched;
    };

    static unsigned level_of(std::size_t capacity) {
        const auto level = static_cast<unsigned>(std::bit_width(capacity | 1U << smallest_level)) - 1;
        return level < largest_level ? level : largest_level;
    }

    Slot& slot_of(std::uintptr_t address, unsigned level) {
        const std::uintptr_t cell = address >> level;
        const std::uintptr_t shift = (cell >> slot_bits) * 40503; // keeps the threads' aligned heaps apart
        return slots_[level - smallest_level][(cell + shift) % (1U << slot_bits)];
    }

    Slot slots_[largest_level - smallest_level + 1][1U << slot_bits]{};
};

} // namespace cleat::check
