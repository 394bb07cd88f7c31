#pragma once

#include "apps/carve/milling/stock.hpp"
#include "io/image.hpp"

namespace cleat::carve {

/// The part from above, lit from the upper left and darker where it is deeper. A pixel is a cell, or the
/// average of a square of cells where a side would pass 4,096 pixels.
io::Image shade(const HeightMap& part);

} // namespace cleat::carve
