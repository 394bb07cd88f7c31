#include "algorithms/sum/tuning.hpp"

#include "core/platforms.hpp"

#include <algorithm>
#include <bit>

namespace cleat::detail {

SumTuning sum_tuning(const DeviceInfo& device, std::size_t element_size, bool has_products) {
    SumTuning tuning{.group_size = 1,
                     .lanes = 4,
                     .steps = has_products ? 2U : 4U,
                     .depth = 3,
                     .slack_bits = 3,
                     .copies = 1,
                     .groups_per_unit = 8,
                     .least_tiles = 512,
                     .prefetch_bytes = is_pocl(device) ? 4096U : 0};
    if (device.kind != DeviceKind::cpu) {
        // With 32 copies, a sum's accumulator takes 18 KiB of local memory, and so does a product's with 16.
        const std::uint32_t copies = device.local_memory >= 32 << 10 ? 32 : 8;
        tuning = {.group_size = static_cast<std::uint32_t>(
                      std::bit_floor(std::min<std::size_t>(256, device.max_group_size))),
                  .lanes = 1,
                  .steps = (element_size == 8 ? 8U : 16U) / (has_products ? 2U : 1U),
                  .depth = 3,
                  .slack_bits = 12,
                  .copies = has_products ? copies / 2 : copies,
                  .groups_per_unit = 60,
                  .least_tiles = 8,
                  .prefetch_bytes = 0};
    }
    return tuning;
}

std::uint64_t most_tiles(const DeviceInfo& device, const SumTuning& tuning) {
    // For a tile, a work-item makes up to two deposits for each element, and empties its window. The elements
    // after the last tile and the window's last emptying count as one tile more.
    const std::uint64_t deposits_per_tile = 2 * tuning.steps * tuning.lanes + tuning.depth + 1;
    const std::uint64_t sharing_a_copy = (tuning.group_size + tuning.copies - 1) / tuning.copies;
    const std::uint64_t capacity = tuning.group_size == 1 ? 1 << 20 : 32767 / sharing_a_copy;
    return std::min<std::uint64_t>(capacity, limits_loop_turns(device) ? 4096 : capacity) /
               deposits_per_tile -
           1;
}

} // namespace cleat::detail
