#pragma once

#include "core/kernel_state.hpp"

namespace cleat::detail {

/// The grid with the kernel's required group, if it has one. Throws unless the device can run it.
Grid checked_grid(const KernelState& kernel, const Grid& grid);

/// The most work-items that one group of the kernel can really have.
std::size_t allowed_group_size(const KernelState& kernel);

/// "1000 x 500".
std::string describe_shape(const Grid::Shape& shape, unsigned dimensions);

inline std::uint64_t volume(const Grid::Shape& shape) {
    return shape[0] * shape[1] * shape[2];
}

} // namespace cleat::detail
