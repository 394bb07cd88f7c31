// Batch training by its definition: in doubles, row by row, with no shortcut.
#pragma once

#include "apps/som/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleat::test {

/// Between the units' places in the plane; on a torus, to the nearest of the copies around it.
inline double distance_on_map(const som::Lattice& lattice, std::uint32_t from, std::uint32_t to) {
    const double pitch = lattice.hexagonal ? std::sqrt(3.0) / 2 : 1;
    const auto x = [&](std::uint32_t unit) {
        return unit % lattice.columns + (lattice.hexagonal && unit / lattice.columns % 2 == 1 ? 0.5 : 0);
    };
    const auto y = [&](std::uint32_t unit) { return pitch * std::floor(1.0 * unit / lattice.columns); };
    const int copies = lattice.toroidal ? 1 : 0;
    double least = INFINITY;
    for (int down = -copies; down <= copies; ++down) {
        for (int across = -copies; across <= copies; ++across) {
            least = std::min(least, std::hypot(x(to) - x(from) + 1.0 * across * lattice.columns,
                                               y(to) - y(from) + pitch * down * lattice.rows));
        }
    }
    return least;
}

/// From a row to each unit.
inline std::vector<double> distances_to_units(const som::Model& model, std::span<const float> row) {
    std::vector<double> distances;
    for (std::uint32_t unit = 0; unit < model.lattice.units(); ++unit) {
        double sum = 0;
        for (std::size_t feature = 0; feature < row.size(); ++feature) {
            const double difference = double{row[feature]} - model.unit(unit)[feature];
            sum += std::isnan(difference) ? 0 : difference * difference;
        }
        distances.push_back(std::sqrt(sum));
    }
    return distances;
}

inline std::vector<float> reference_epoch(const som::Model& model, std::span<const float> values,
                                          double radius, bool gaussian) {
    const std::size_t features = model.features;
    std::vector<double> sums(model.codebook.size());
    std::vector<double> weights(sums.size());
    for (std::size_t first = 0; first < values.size(); first += features) {
        const std::span<const float> row = values.subspan(first, features);
        const std::vector<double> distances = distances_to_units(model, row);
        const auto best = static_cast<std::uint32_t>(std::ranges::min_element(distances) - distances.begin());
        for (std::uint32_t unit = 0; unit < model.lattice.units(); ++unit) {
            const double apart = distance_on_map(model.lattice, best, unit);
            const double weight = gaussian ? std::exp(-0.5 * std::pow(apart / (radius / 2), 2)) : 1;
            for (std::size_t feature = 0; feature < features && apart <= radius + 1e-9; ++feature) {
                if (!std::isnan(row[feature])) {
                    sums[unit * features + feature] += weight * row[feature];
                    weights[unit * features + feature] += weight;
                }
            }
        }
    }
    std::vector<float> codebook = model.codebook;
    for (std::size_t index = 0; index < codebook.size(); ++index) {
        codebook[index] =
            weights[index] > 0 ? static_cast<float>(sums[index] / weights[index]) : codebook[index];
    }
    return codebook;
}

} // namespace cleat::test
