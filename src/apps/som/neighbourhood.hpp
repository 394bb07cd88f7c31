#pragma once

#include "apps/som/lattice.hpp"
#include "apps/som/training_options.hpp"

#include <array>

namespace cleat::som {

double start_radius(const Lattice& lattice, const TrainingOptions& options);

/// The radius in an epoch that is counted from 0.
double radius_in_epoch(const Lattice& lattice, const TrainingOptions& options, std::uint32_t epoch);

/// The units side by side that one work-item smooths.
inline constexpr std::uint32_t smoothing_strip = 8;

/// The weight that a source unit has on a target unit. There is a line for each parity of the target's row
/// and each step from that row to the source's. Within it, the index is the target's column less the
/// source's, counted from the lowest possible. Zeros follow, for a strip that overhangs the map.
struct WeightTable {
    std::vector<float> weights;
    /// For each line, the least and the greatest difference of columns with a weight; crossed if none has.
    std::vector<std::array<std::int32_t, 2>> spans;

    static std::uint64_t lines(const Lattice& lattice) { return 2 * (2 * std::uint64_t{lattice.rows} - 1); }
    static std::uint64_t line_length(const Lattice& lattice) { return 2 * lattice.columns + smoothing_strip; }

    WeightTable(const Lattice& lattice, Neighbourhood neighbourhood, double radius);
};

} // namespace cleat::som
