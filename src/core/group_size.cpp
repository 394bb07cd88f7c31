#include "core/access.hpp"
#include "core/grid_check.hpp"

#include <cleat/group_size.hpp>

#include <algorithm>
#include <bit>

namespace cleat {

std::size_t fit_group_size(std::size_t wanted, const std::function<std::vector<Kernel>(std::size_t)>& build) {
    std::size_t allowed = wanted;
    for (const Kernel& kernel : build(wanted)) {
        allowed = std::min(allowed, detail::allowed_group_size(detail::Access::state(kernel)));
    }
    return allowed == wanted ? wanted : fit_group_size(std::bit_floor(allowed), build);
}

} // namespace cleat
