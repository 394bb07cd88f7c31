#pragma once

#include <cleat/grid.hpp>
#include <cleat/program.hpp>

namespace cleat::som {

inline std::uint64_t round_up(std::uint64_t count, std::uint64_t step) {
    return (count + step - 1) / step * step;
}

/// The rows that one work-item of a GPU tallies.
inline constexpr std::uint64_t tally_run = 16;

/// A warp of the screen takes one tile of rows and one of units.
struct ScreenShape {
    std::uint32_t tile = 0;       ///< its rows or units, a multiple of 16 up to 64; 0 for no screen
    std::uint32_t row_tiles = 1;  ///< of a work-group
    std::uint32_t unit_tiles = 1; ///< of a work-group
};

/// The shape of the kernels on one device. A tile of scores belongs to one work-item, or on tensor cores to
/// one warp.
struct Tuning {
    bool tensor_search = false;
    bool ptx = false;            ///< use NVIDIA's tensor cores, rather than their portable twin
    std::uint32_t width = 1;     ///< the rows in one vector of scores
    std::uint32_t tile_rows = 1; ///< a power of two
    std::uint32_t tile_units = 1;
    std::uint32_t row_tiles = 1;      ///< of a work-group; a power of two
    std::uint32_t unit_tiles = 1;     ///< of a work-group
    std::uint32_t panels = 1;         ///< the tiles of rows that a work-item takes in turn; a power of two
    bool serial = false;              ///< work-items run one after the other, as on a CPU
    std::uint32_t group_size = 64;    ///< of the kernels other than the search
    std::uint64_t batch_products = 0; ///< rows x units x features in one launch
    std::uint64_t loop_turns = UINT32_MAX; ///< that a work-item may take in all
    ScreenShape screen;                    ///< only with `tensor_search`

    Grid grid(std::uint64_t items) const { return Grid{items}.in_groups_of(group_size).rounded_up(); }
    std::uint32_t group_rows() const { return panels * row_tiles * tile_rows; }

    /// The work-items that each find two candidates for one row.
    std::uint32_t sharers() const { return unit_tiles * (tensor_search ? 4 : 1); }
};

struct TunedProgram {
    Tuning tuning;
    Program program;
};

TunedProgram build_program(const Queue& queue, const Tuning& tuning);

/// With the best tuning for the device and for rows of `quads` quads.
TunedProgram build_program(const Queue& queue, std::uint32_t quads);

} // namespace cleat::som
