#include "apps/som/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleat::som {

std::vector<float> Model::u_matrix() const {
    const auto squared_difference = [](double left, double right) { return (left - right) * (left - right); };
    std::vector<float> heights(lattice.units());
    for (std::uint32_t index = 0; index < heights.size(); ++index) {
        const std::span<const float> own = unit(index);
        const std::vector<std::uint32_t> neighbours = lattice.neighbours(index);
        double sum = 0;
        for (const std::uint32_t other : neighbours) {
            sum += std::sqrt(std::transform_reduce(own.begin(), own.end(), unit(other).begin(), 0.0,
                                                   std::plus{}, squared_difference));
        }
        heights[index] =
            static_cast<float>(sum / static_cast<double>(std::max<std::size_t>(neighbours.size(), 1)));
    }
    return heights;
}

Placement::Placement(std::vector<Match> row_matches, const Lattice& lattice)
    : matches{std::move(row_matches)}, hits(lattice.units()) {
    for (const Match& match : matches) {
        if (match.best != no_unit) {
            ++placed;
            ++hits[match.best];
            quantization_error += match.distance;
            topographic_error +=
                match.second == no_unit || lattice.are_neighbours(match.best, match.second) ? 0 : 1;
        }
    }
    const auto divisor = static_cast<double>(std::max<std::uint64_t>(placed, 1));
    quantization_error /= divisor;
    topographic_error /= divisor;
}

} // namespace cleat::som
