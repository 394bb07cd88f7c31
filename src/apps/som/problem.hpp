#pragma once

#include "apps/som/survey.hpp"

#include <array>

namespace cleat::som {

/// Four values, as kernels take them. A row or a unit is a whole number of quads.
using Quad = std::array<float, 4>;

/// The size within which the search's terms lie. Twice as much still fits a float16.
inline constexpr float term_range = 0x1p14F;

/// What every device needs to know about the rows and the map. The vectors are padded to whole quads.
struct Problem {
    Rows rows;
    Scaling scaling;
    Lattice lattice;
    std::uint32_t quads = 0;
    bool has_gaps = false;

    std::vector<float> center; ///< the mean row
    float term_gain = 1;       ///< brings a value's distance from the center within term_range
    float distance_gain = 1; ///< brings differences to the top of the range in which float32 can square them

    std::vector<float> origin; ///< the value nearest to 0 in each feature's range, from which sums are taken
    std::vector<float> precision; ///< the steps of a fixed-point sum in 1, as fine as 64 bits allow

    /// It holds for `model`, and for every codebook that training on `data` makes of it.
    Problem(Rows data, const Survey& survey, const Model& model);

    /// Fills `into` with scaled rows from `first` on, padded with NaN.
    void read(std::uint64_t first, std::span<Quad> into) const;

    std::vector<Quad> pad_codebook(std::span<const float> codebook) const;
    std::vector<float> unpad_codebook(std::span<const Quad> padded) const;
};

} // namespace cleat::som
