#pragma once

#include <cleat/detail/count.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace cleat {

/// The work-items of a launch, in one to three dimensions. A plain count converts to it.
class Grid {
public:
    using Shape = std::array<std::uint64_t, 3>;

    template <std::integral T>
    constexpr Grid(T x) : dimensions_{1}, items_{detail::Count{x}, 1, 1} {}
    constexpr Grid(detail::Count x, detail::Count y) : dimensions_{2}, items_{x, y, 1} {}
    constexpr Grid(detail::Count x, detail::Count y, detail::Count z) : dimensions_{3}, items_{x, y, z} {}

    /// The same work-items in groups of the given shape, which needs a size for each axis and has to divide
    /// them. Without a shape, a launch takes the kernel's reqd_work_group_size, or else leaves the choice to
    /// the driver.
    [[nodiscard]] constexpr Grid in_groups_of(detail::Count x) const { return grouped(1, {x, 1, 1}); }
    [[nodiscard]] constexpr Grid in_groups_of(detail::Count x, detail::Count y) const {
        return grouped(2, {x, y, 1});
    }
    [[nodiscard]] constexpr Grid in_groups_of(detail::Count x, detail::Count y, detail::Count z) const {
        return grouped(3, {x, y, z});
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
    constexpr Grid grouped(unsigned axes, const Shape& group) const {
        if (axes < dimensions_) {
            throw Error{ErrorKind::usage,
                        "a grid of " + std::to_string(dimensions_) + " dimensions needs as many group sizes",
                        "give one for each axis, as in in_groups_of(16, 16) or in_groups_of(64, 1)"};
        }
        Grid result = *this;
        result.has_group_ = true;
        result.group_ = group;
        return result;
    }

    unsigned dimensions_;
    bool has_group_ = false;
    Shape items_;
    Shape group_{1, 1, 1};
};

} // namespace cleat
