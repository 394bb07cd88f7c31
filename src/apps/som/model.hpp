#pragma once

#include "apps/som/lattice.hpp"

#include <span>

namespace cleat::som {

/// A feature's value on the map is (value - offset) / scale. Both are empty where nothing is scaled.
struct Scaling {
    std::vector<float> offset;
    std::vector<float> scale;

    float apply(std::size_t feature, float value) const {
        return offset.empty() ? value : (value - offset[feature]) / scale[feature];
    }

    float undo(std::size_t feature, float value) const {
        return offset.empty() ? value : value * scale[feature] + offset[feature];
    }
};

/// A trained map.
struct Model {
    Lattice lattice;
    std::size_t features = 0;
    Scaling scaling;
    std::vector<float> codebook; ///< units x features, in scaled values

    std::span<const float> unit(std::uint32_t index) const {
        return std::span{codebook}.subspan(index * features, features);
    }

    /// For each unit, the mean distance from its vector to those of its neighbours.
    std::vector<float> u_matrix() const;
};

inline constexpr std::uint32_t no_unit = UINT32_MAX;

/// A row's place on a map. A row with no value at all has no best unit, and a map of one unit no second.
struct Match {
    std::uint32_t best = no_unit;
    std::uint32_t second = no_unit;
    float distance = 0; ///< to the best unit: Euclidean, over the scaled values that the row has
};

struct Placement {
    std::vector<Match> matches;      ///< for each row
    std::vector<std::uint64_t> hits; ///< for each unit, the rows whose best unit it is
    std::uint64_t placed = 0;        ///< the rows with a best unit, which the errors are about
    double quantization_error = 0;   ///< the mean distance
    double topographic_error = 0;    ///< the share of rows whose two best units are not neighbours

    Placement(std::vector<Match> row_matches, const Lattice& lattice);
};

} // namespace cleat::som
