// The built-in worlds. They are drawn in whole numbers, so that they are the same on every machine.
#include "apps/ants/world.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace cleat::ants {
namespace {

/// In hundredths of the world's width and height.
struct Spot {
    std::int64_t x;
    std::int64_t y;
};

/// A line with round ends, or a disc. Its radius is in thousandths of the world's shorter side.
struct Shape {
    Ground ground;
    std::int64_t radius;
    Spot from;
    Spot to = from;
};

const std::initializer_list<Shape> meadow = {
    {wall, 22, {33, 22}, {30, 46}}, {wall, 22, {60, 62}, {71, 50}}, {wall, 60, {63, 27}},
    {wall, 45, {36, 72}},           {wall, 22, {80, 30}, {84, 52}}, {wall, 30, {18, 58}},
    {wall, 26, {52, 84}},           {wall, 20, {47, 18}},           {nest, 32, {48, 50}},
    {full_food, 55, {12, 22}},      {full_food, 48, {75, 12}},      {full_food, 60, {92, 44}},
    {full_food, 55, {74, 82}},      {full_food, 50, {20, 86}},
};

const std::initializer_list<Shape> maze = {
    {wall, 12, {20, 0}, {20, 36}},  {wall, 12, {20, 64}, {20, 100}},
    {wall, 12, {35, 25}, {35, 75}}, {wall, 12, {35, 25}, {50, 25}},
    {wall, 12, {35, 75}, {65, 75}}, {wall, 12, {50, 50}, {65, 50}},
    {wall, 12, {65, 0}, {65, 50}},  {wall, 12, {80, 28}, {80, 100}},
    {wall, 12, {80, 28}, {88, 28}}, {nest, 32, {9, 50}},
    {full_food, 60, {90, 80}},      {full_food, 40, {57, 12}},
};

/// The double bridge, cut out of solid wall. Its lower branch is twice as long as the upper at 16:9, and
/// both leave each fork at the same angle.
const std::initializer_list<Shape> bridge = {
    {wall, 1'000'000, {50, 50}},
    {open_ground, 40, {12, 30}, {30, 30}},
    {open_ground, 40, {70, 30}, {88, 30}},
    {open_ground, 30, {30, 30}, {38, 16}},
    {open_ground, 30, {38, 16}, {62, 16}},
    {open_ground, 30, {62, 16}, {70, 30}},
    {open_ground, 30, {30, 30}, {38, 44}},
    {open_ground, 30, {38, 44}, {38, 85}},
    {open_ground, 30, {38, 85}, {62, 85}},
    {open_ground, 30, {62, 85}, {62, 44}},
    {open_ground, 30, {62, 44}, {70, 30}},
    {nest, 60, {12, 30}},
    {full_food, 120, {88, 30}},
};

void draw(World& world, const Shape& shape) {
    const auto width = static_cast<std::int64_t>(world.width());
    const auto height = static_cast<std::int64_t>(world.height());
    const auto cell_of = [&](Spot spot) { return Spot{spot.x * width / 100, spot.y * height / 100}; };
    const Spot from = cell_of(shape.from);
    const Spot to = cell_of(shape.to);
    const Spot line{to.x - from.x, to.y - from.y};
    const std::int64_t length_squared = line.x * line.x + line.y * line.y;
    const std::int64_t radius = std::max<std::int64_t>(1, shape.radius * std::min(width, height) / 1000);

    const auto covers = [&](std::int64_t x, std::int64_t y) {
        const std::int64_t along = (x - from.x) * line.x + (y - from.y) * line.y;
        if (along > 0 && along < length_squared) {
            const std::int64_t across = (x - from.x) * line.y - (y - from.y) * line.x;
            return across * across / length_squared <= radius * radius;
        }
        const Spot end = along > 0 ? to : from;
        return (x - end.x) * (x - end.x) + (y - end.y) * (y - end.y) < radius * (radius + 1);
    };
    const auto span = [&](std::int64_t a, std::int64_t b, std::int64_t size) {
        return std::pair{std::max<std::int64_t>(0, std::min(a, b) - radius),
                         std::min(size, std::max(a, b) + radius + 1)};
    };
    const auto [left, right] = span(from.x, to.x, width);
    const auto [top, bottom] = span(from.y, to.y, height);
    for (std::int64_t y = top; y < bottom; ++y) {
        for (std::int64_t x = left; x < right; ++x) {
            if (covers(x, y)) {
                world.at(static_cast<std::size_t>(x), static_cast<std::size_t>(y)) = shape.ground;
            }
        }
    }
}

} // namespace

World World::built_in(std::string_view name, std::size_t width, std::size_t height) {
    const auto* const found = std::ranges::find(built_in_names, name);
    if (found == built_in_names.end()) {
        throw Error{fmt::format("there is no built-in world named '{}'", name),
                    fmt::format("choose from {}", fmt::join(built_in_names, ", "))};
    }
    World world{width, height};
    const std::array sceneries{meadow, maze, bridge};
    for (const Shape& shape : sceneries.at(static_cast<std::size_t>(found - built_in_names.begin()))) {
        draw(world, shape);
    }
    return world;
}

} // namespace cleat::ants
