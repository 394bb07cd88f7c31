#pragma once

#include <cleat/grid.hpp>
#include <cleat/program.hpp>

#include <algorithm>

namespace cleat::ants {

/// At least these work-items, in groups that suit a GPU and that the kernel allows.
inline Grid in_groups_for(const Kernel& kernel, const Grid& items) {
    return items.in_groups_of(std::min<std::size_t>(256, kernel.max_group_size()), 1).rounded_up();
}

} // namespace cleat::ants
