#pragma once

#include "apps/carve/geometry.hpp"
#include "io/options.hpp"

#include <vector>

namespace cleat::carve {

struct PathFile {
    std::vector<Point> points; ///< at least one, all finite
    std::vector<std::string> warnings;
};

/// Reads an array of shape (n, 3), or a table that has columns named x, y and z or else three of numbers.
PathFile read_path(const std::string& path, const io::InputOptions& options);

} // namespace cleat::carve
