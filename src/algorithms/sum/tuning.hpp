#pragma once

#include <cleat/device.hpp>

#include <cstdint>

namespace cleat::detail {

/// The shape of sum.cl's work. No value here can change a result.
struct SumTuning {
    std::uint32_t group_size;      ///< 1 selects the accumulator without atomics
    std::uint32_t lanes;           ///< 1, or 4 for vector instructions in groups of 1
    std::uint32_t steps;           ///< loads in flight for each work-item; a power of two up to 256
    std::uint32_t depth;           ///< levels of the window that a term passes, 42 bits each
    std::uint32_t slack_bits;      ///< between the largest term and the top of the window
    std::uint32_t copies;          ///< of the accumulator in local memory
    std::uint32_t groups_per_unit; ///< work-groups for each compute unit, given enough elements
    std::uint32_t least_tiles;     ///< for one work-group
    std::uint32_t prefetch_bytes;  ///< how far ahead a CPU asks for floating-point terms; 0 for not at all
};

/// The most tiles that one work-group may take.
std::uint64_t most_tiles(const DeviceInfo& device, const SumTuning& tuning);

/// `element_size` is that of the wider operand.
SumTuning sum_tuning(const DeviceInfo& device, std::size_t element_size, bool has_products);

} // namespace cleat::detail
