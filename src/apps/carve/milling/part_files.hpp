// The milled part as files. Each appears whole or not at all.
#pragma once

#include "apps/carve/milling/stock.hpp"

#include <filesystem>

namespace cleat::carve {

/// A watertight binary STL, in the stock's coordinates.
void write_stl(const std::filesystem::path& path, const HeightMap& part);

/// A shaded view from above as a PNG, with x to the right and y up.
void write_picture(const std::filesystem::path& path, const HeightMap& part);

/// A .npy array of float32, of shape (rows, columns): the Z of each cell.
void write_heights(const std::filesystem::path& path, const HeightMap& part);

} // namespace cleat::carve
