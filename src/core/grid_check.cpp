#include "core/grid_check.hpp"

#include "core/platforms.hpp"

#include <fmt/format.h>

namespace cleat::detail {
namespace {

[[noreturn]] void reject_grid(const KernelState& kernel, std::string_view problem, const std::string& help,
                              ErrorKind kind = ErrorKind::usage) {
    throw Error{kind, fmt::format("kernel '{}': {}", kernel.signature().kernel, problem), help};
}

std::string describe_group(const Grid::Shape& group) {
    return describe_shape(group, group[2] != 1 ? 3 : (group[1] != 1 ? 2 : 1));
}

void check_group(const KernelState& kernel, const Grid& grid) {
    const DeviceInfo& device = kernel.program().device().info();
    const Grid::Shape& group = grid.group();
    for (std::size_t axis = 0; axis < group.size(); ++axis) {
        if (group[axis] == 0 || group[axis] > device.max_group_shape[axis]) {
            reject_grid(kernel,
                        fmt::format("group size {} is not within 1..{} in dimension {} on '{}'",
                                    describe_group(group), device.max_group_shape[axis], axis, device.name),
                        "use smaller groups, or leave their size to the driver",
                        group[axis] == 0 ? ErrorKind::usage : ErrorKind::device);
        }
        if (grid.items()[axis] % group[axis] != 0) {
            reject_grid(kernel,
                        fmt::format("global size {} is not a multiple of group size {}",
                                    describe_shape(grid.items(), grid.dimensions()), describe_group(group)),
                        "use Grid::rounded_up(), and let the extra work-items return early");
        }
    }
    const std::size_t most = allowed_group_size(kernel);
    if (volume(group) > most) {
        reject_grid(kernel,
                    fmt::format("group size {} has {} work-items, but '{}' runs at most {} of this kernel",
                                describe_group(group), volume(group), device.name, most),
                    "use at most Kernel::max_group_size()", ErrorKind::device);
    }
}

} // namespace

std::size_t allowed_group_size(const KernelState& kernel) {
    const DeviceInfo& device = kernel.program().device().info();
    // NVIDIA reports 256 for any kernel that is not trivial, and runs larger groups if the registers allow.
    return std::min(device.max_group_size, is_nvidia(device) ? SIZE_MAX : kernel.limits().max_group_size);
}

Grid checked_grid(const KernelState& kernel, const Grid& grid) {
    // A negative size arrives here as a huge one.
    constexpr double most_items = 0x1p56;
    const Grid::Shape& items = grid.items();
    if (static_cast<double>(items[0]) * static_cast<double>(items[1]) * static_cast<double>(items[2]) >
        most_items) {
        reject_grid(kernel,
                    fmt::format("global size {} is too large", describe_shape(items, grid.dimensions())),
                    "was a size negative?");
    }
    Grid checked = grid;
    if (const std::optional<Grid::Shape>& required = kernel.limits().required_group) {
        if (grid.has_group() && grid.group() != *required) {
            reject_grid(kernel,
                        fmt::format("group size {} differs from its reqd_work_group_size, {}",
                                    describe_group(grid.group()), describe_group(*required)),
                        "leave the group size out of the launch");
        }
        checked = grid.in_groups_of((*required)[0], (*required)[1], (*required)[2]);
    }
    if (checked.has_group()) {
        check_group(kernel, checked);
    }
    return checked;
}

std::string describe_shape(const Grid::Shape& shape, unsigned dimensions) {
    return fmt::format("{}", fmt::join(shape.begin(), shape.begin() + dimensions, " x "));
}

} // namespace cleat::detail
