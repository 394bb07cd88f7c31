// A sphere that follows a path through a grid of points.
#pragma once

#include "apps/carve/geometry.hpp"
#include "apps/carve/tiles.hpp"

#include <filesystem>

namespace cleat::carve {

/// Point (i, j, k) lies at origin + spacing * (i, j, k).
struct PointGrid {
    std::array<std::uint64_t, 3> size{};
    Point origin{};
    double spacing = 1;
};

struct CutOptions {
    bool keep_points = false; ///< fills CutGrid::tiles
    Progress progress;
};

/// A tile's rows run along x and its columns along y. It has a bit for each point, with z changing fastest.
struct CutTile {
    Tile tile;
    std::uint64_t cut_points = 0;
    std::vector<std::uint32_t> bits; ///< empty where nothing is cut
};

struct CutGrid {
    std::uint64_t cut_points = 0;
    std::vector<CutTile> tiles; ///< in the grid's order
};

/// Throws if the grid is empty or past the limit.
void check_grid(const PointGrid& grid, const CutOptions& options);

/// Finds the points whose distance to a segment of the path is at most `radius`. A path of one point is a
/// sphere at rest.
CutGrid cut_points(const Team& team, const PointGrid& grid, std::span<const Point> path, double radius,
                   const CutOptions& options = {});

/// Writes a .npy array of uint8 in the grid's shape, with 1 for a cut point. Needs CutOptions::keep_points.
void write_cut_points(const std::filesystem::path& path, const PointGrid& grid, const CutGrid& cut);

} // namespace cleat::carve
