#pragma once

#include "apps/carve/milling/stock.hpp"

#include <functional>

namespace cleat::carve {

using Vertex = std::array<float, 3>;

/// Counterclockwise as seen from outside.
using Triangle = std::array<Vertex, 3>;

/// Gives a closed surface of the part, in which each edge has exactly two triangles. The top goes through
/// the centres of the cells, cuts right through are holes, and level areas take few triangles.
void for_each_triangle(const HeightMap& part, const std::function<void(const Triangle&)>& take);

} // namespace cleat::carve
