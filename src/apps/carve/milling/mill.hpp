// Runs a toolpath through the stock.
#pragma once

#include "apps/carve/milling/stock.hpp"

#include <cleat/team.hpp>

namespace cleat::carve {

/// A tool has to go this far into what it should not touch, in millimetres, for a collision.
inline constexpr double collision_tolerance = 0.01;

enum class CollisionKind : std::uint8_t {
    rapid,      ///< a rapid move through material that is still standing
    flute,      ///< a cut deeper than the flute is long
    below_stock ///< the tip under the stock's bottom
};

struct Collision {
    std::uint32_t line;
    CollisionKind kind;
    double depth; ///< the greatest on this line: into the material, past the flute, or under the bottom
};

struct Milled {
    HeightMap part;
    std::vector<Collision> collisions; ///< by line, and one of a kind for each
    std::vector<std::string> warnings;
};

/// Throws, with the line, where a tool is missing or the tool's way through the stock is not known.
Milled mill(const Team& team, const Toolpath& toolpath, const ToolTable& tools, const StockGrid& grid,
            const Progress& progress = {});

} // namespace cleat::carve
