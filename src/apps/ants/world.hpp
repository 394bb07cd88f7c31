#pragma once

#include "apps/ants/rules.h"
#include "io/image.hpp"

#include <array>
#include <string_view>

namespace cleat::ants {

/// The ground: a byte for each cell, as in `Ground`, inside a frame of wall.
class World {
public:
    static constexpr std::size_t min_side = 32;
    static constexpr std::size_t max_side = 16'384;

    /// Open ground. Throws if a side is out of bounds.
    World(std::size_t width, std::size_t height);

    /// A cell for each pixel. Red is the nest and green is food; of the rest, dark is wall and light is open.
    static World from_picture(const io::Image& picture);

    static constexpr std::array<std::string_view, 3> built_in_names{"meadow", "maze", "bridge"};
    static World built_in(std::string_view name, std::size_t width, std::size_t height);

    std::size_t width() const { return width_; }
    std::size_t height() const { return height_; }
    std::uint8_t& at(std::size_t x, std::size_t y) { return cells_[(y + frame) * stride_ + x + frame]; }

    /// All cells with the frame, in rows of stride().
    const std::vector<std::uint8_t>& cells() const { return cells_; }
    std::size_t stride() const { return stride_; }

    /// The nest's indexes in cells().
    std::vector<std::size_t> nest_cells() const;

    /// Whether an ant can walk from the nest to any food.
    bool has_food_within_reach() const;

private:
    std::size_t width_;
    std::size_t height_;
    std::size_t stride_;
    std::vector<std::uint8_t> cells_;
};

} // namespace cleat::ants
