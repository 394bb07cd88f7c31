// G2 and G3, as chords.
#pragma once

#include "apps/carve/gcode/machine.hpp"

namespace cleat::carve {

/// The axes of a plane, in the order that turns counterclockwise about its normal.
struct Plane {
    std::size_t first;
    std::size_t second;
    std::size_t normal;
};

using PlanePoint = std::array<double, 2>;

struct Arc {
    Plane plane;
    bool is_clockwise;
    PlanePoint start;
    PlanePoint end;
    std::optional<std::array<double, 2>> climb; ///< a helix's start and end along the normal
    std::uint32_t turns;                        ///< 1, and one more for each further full turn
    double slack;                               ///< what rounding in the file may do to a radius
};

/// A negative radius asks for more than half a turn. Throws Error if no such arc joins the ends.
PlanePoint centre_from_radius(const Arc& arc, double radius);

/// Feeds along chords that stay within a micrometre of the arc. Equal ends make a full turn. Throws Error if
/// the ends are not on one circle.
void follow_arc(Machine& machine, const Arc& arc, const PlanePoint& centre);

} // namespace cleat::carve
