// How a grid is shared among devices and cut to fit their memory, and how large it may be.
#pragma once

#include <cleat/team.hpp>

#include <span>

namespace cleat::carve {

/// Whole rows of a grid, or a part of one row, so that its cells follow each other in the grid's order.
struct Tile {
    std::uint32_t first_row = 0;
    std::uint32_t rows = 0;
    std::uint32_t first_column = 0;
    std::uint32_t columns = 0;

    std::uint64_t cells() const { return std::uint64_t{rows} * columns; }
};

/// What a job may use of one device. A tile takes at most `tile_bytes`, and the input of one launch at most
/// `batch_bytes` in the host's form.
struct Allowance {
    explicit Allowance(const Queue& queue);

    std::uint64_t tile_bytes;
    std::uint64_t batch_bytes;

    /// The tests of a move against a cell in one launch: some tens of milliseconds on a slow device.
    std::uint64_t launch_tests;
};

/// The largest group size that divides `wanted` and that the device allows for the kernel.
std::uint64_t group_size_for(const Kernel& kernel, std::uint64_t wanted);

/// Is told the share of a tile that is done.
using TileProgress = std::function<void(double share)>;

/// Does one tile. If its device fails, another device does the tile's rows again.
using TileWork = std::function<void(const Tile&, const TileProgress&)>;

/// Covers `whole` with tiles. `prepare` is called once for each device, on that device's thread.
void for_each_tile(const Team& team, const Tile& whole, std::uint64_t bits_per_cell,
                   const std::function<TileWork(const Queue&)>& prepare, const Progress& progress);

inline constexpr double most_per_axis = 1 << 20;

/// Throws, naming a spacing that would fit, if a grid has more than `most` of its `noun` in all, or more than
/// most_per_axis along an axis.
void require_grid_within(double most, std::span<const double> counts, double spacing, std::string_view noun);

} // namespace cleat::carve
