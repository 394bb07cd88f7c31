#include "apps/som/neighbourhood.hpp"

#include <algorithm>
#include <cmath>

namespace cleat::som {

double start_radius(const Lattice& lattice, const TrainingOptions& options) {
    return options.start_radius.value_or(
        std::max(0.5 * std::max(lattice.rows, lattice.columns), options.end_radius));
}

double radius_in_epoch(const Lattice& lattice, const TrainingOptions& options, std::uint32_t epoch) {
    const double start = start_radius(lattice, options);
    const double share = epoch == 0 ? 0 : epoch / (options.epochs - 1.0);
    return options.schedule == Schedule::linear ? std::lerp(start, options.end_radius, share)
                                                : start * std::pow(options.end_radius / start, share);
}

WeightTable::WeightTable(const Lattice& lattice, Neighbourhood neighbourhood, double radius)
    : weights(lines(lattice) * line_length(lattice)) {
    // The slack keeps a unit that is exactly one radius away, however the radius was rounded.
    const double reach = radius * radius * (1 + 1e-9);
    const double falloff = neighbourhood == Neighbourhood::gaussian ? -2 / (radius * radius) : 0;
    const auto rows = static_cast<std::int32_t>(lattice.rows);
    const auto columns = static_cast<std::int32_t>(lattice.columns);
    for (const std::int32_t row : {0, 1}) {
        for (std::int32_t row_step = 1 - rows; row_step < rows; ++row_step) {
            float* const line = &weights[spans.size() * line_length(lattice)] + (columns - 1);
            auto& [least, greatest] =
                spans.emplace_back(std::array{2 * columns + std::int32_t{smoothing_strip}, -columns});
            for (std::int32_t step = 1 - columns; step < columns; ++step) {
                const double squared = lattice.squared_distance(row + row_step, row, step);
                if (squared <= reach) {
                    line[step] = squared == 0 ? 1 : std::exp(static_cast<float>(falloff * squared));
                    least = std::min(least, step);
                    greatest = step;
                }
            }
        }
    }
}

} // namespace cleat::som
