#include "apps/ants/world.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <queue>

namespace cleat::ants {
namespace {

Ground ground_of(io::Rgb colour) {
    constexpr int clear_lead = 48;
    if (colour.r >= std::max(colour.g, colour.b) + clear_lead && colour.r > 2 * colour.g) {
        return nest;
    }
    if (colour.g >= std::max(colour.r, colour.b) + clear_lead) {
        return full_food;
    }
    return colour.r + colour.g + colour.b < 3 * 128 ? wall : open_ground;
}

} // namespace

World::World(std::size_t width, std::size_t height)
    : width_{width}, height_{height}, stride_{(width + frame + frame + strip - 1) / strip * strip} {
    if (std::min(width, height) < min_side || std::max(width, height) > max_side) {
        throw Error{fmt::format("a world cannot be {} x {} cells", width, height),
                    fmt::format("each side must be from {} to {}", min_side, max_side)};
    }
    cells_.assign(stride_ * (height + frame + frame), wall);
    for (std::size_t y = 0; y < height; ++y) {
        std::fill_n(&at(0, y), width, open_ground);
    }
}

World World::from_picture(const io::Image& picture) {
    World world{picture.width, picture.height};
    for (std::size_t y = 0; y < picture.height; ++y) {
        for (std::size_t x = 0; x < picture.width; ++x) {
            world.at(x, y) = ground_of(picture.at(x, y));
        }
    }
    return world;
}

std::vector<std::size_t> World::nest_cells() const {
    std::vector<std::size_t> found;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
        if (cells_[cell] == nest) {
            found.push_back(cell);
        }
    }
    return found;
}

bool World::has_food_within_reach() const {
    std::vector<bool> seen(cells_.size());
    std::queue<std::size_t> frontier;
    const auto visit = [&](std::size_t cell) {
        if (!seen[cell] && cells_[cell] != wall) {
            seen[cell] = true;
            frontier.push(cell);
        }
    };
    std::ranges::for_each(nest_cells(), visit);
    for (; !frontier.empty(); frontier.pop()) {
        const std::size_t cell = frontier.front();
        if ((cells_[cell] & full_food) != 0) {
            return true;
        }
        std::ranges::for_each(std::array{cell - 1, cell + 1, cell - stride_, cell + stride_}, visit);
    }
    return false;
}

} // namespace cleat::ants
