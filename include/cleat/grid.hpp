#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace cleat {

/// The work-items of a launch, in one to three dimensions. A plain count converts to it.
class Grid {
public:
    using Shape = std::array<std::uint64_t, 3>;

    constexpr Grid(std::uint64_t x) : dimensions_{1}, items_{x, 1, 1} {}
    constexpr Grid(std::uint64_t x, std::uint64_t y) : dimensions_{2}, items_{x, y, 1} {}
    constexpr Grid(std::uint64_t x, std::uint64_t y, std::uint64_t z) : dimensions_{3}, items_{x, y, z} {}

    /// The same work-items in groups of the given shape, which has to divide them. Without a shape, a
    /// launch takes the kernel's reqd_work_group_size, or else leaves the choice to the driver.
    [[nodiscard]] constexpr Grid in_groups_of(std::uint64_t x, std::uint64_t y = 1,
                                              std::uint64_t z = 1) const {
        Grid grouped = *this;
        grouped.has_group_ = true;
        grouped.group_ = {x, y, z};
        return grouped;
    }

    /// Grown to whole groups. The kernel has to ignore the extra work-items.
    [[nodiscard]] constexpr Grid rounded_up() const {
        Grid grown = *this;
        for (std::size_t axis = 0; axis < dimensions_; ++axis) {
            if (group_[axis] != 0) {
                grown.items_[axis] += (group_[axis] - items_[axis] % group_[axis]) % group_[axis];
            }
        }
        return grown;
    }

    constexpr unsigned dimensions() const { return dimensions_; }
    constexpr const Shape& items() const { return items_; }
    constexpr bool has_group() const { return has_group_; }
    constexpr const Shape& group() const { return group_; }

private:
    unsigned dimensions_;
    bool has_group_ = false;
    Shape items_;
    Shape group_{1, 1, 1};
};

} // namespace cleat
