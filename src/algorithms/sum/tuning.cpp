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
                     .copies = 1,
                     .groups_per_unit = 8,
                     .least_tiles = 512,
                     .most_tiles = 1U << 15};
    if (device.kind != DeviceKind::cpu) {
        // With 32 copies, a sum's accumulator takes 18 KiB of local memory, and so does a product's with 16.
        const std::uint32_t copies = device.local_memory >= 32 << 10 ? 32 : 8;
        tuning = {.group_size = static_cast<std::uint32_t>(
                      std::bit_floor(std::min<std::size_t>(256, device.max_group_size))),
                  .lanes = 1,
                  .steps = (element_size == 8 ? 8U : 16U) / (has_products ? 2U : 1U),
                  .depth = 3,
                  .copies = has_products ? copies / 2 : copies,
                  .groups_per_unit = 24,
                  .least_tiles = 8,
                  .most_tiles = 1U << 20};
    }
    if (limits_loop_turns(device)) {
        tuning.most_tiles = 1024 / (tuning.steps * tuning.lanes);
        tuning.least_tiles = std::min(tuning.least_tiles, tuning.most_tiles);
    }
    return tuning;
}

} // namespace cleat::detail
