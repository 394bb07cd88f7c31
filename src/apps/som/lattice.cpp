#include "apps/som/lattice.hpp"

#include "io/words.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cleat::som {

void Lattice::validate() const {
    constexpr std::uint64_t most_units = 1 << 22;
    const std::uint64_t count = std::uint64_t{rows} * columns;
    if (count == 0) {
        throw Error{fmt::format("a map of {}x{} has no units", rows, columns)};
    }
    if (count > most_units) {
        throw Error{
            fmt::format(
                "a map of {}x{} is too large for memory and time: it has {} units, and the most is {}", rows,
                columns, io::with_commas(count), io::with_commas(most_units)),
            "choose a smaller map"};
    }
    if (hexagonal && toroidal && rows % 2 != 0) {
        throw Error{
            fmt::format("a hexagonal map with an odd number of rows ({}) cannot close into a torus", rows),
            fmt::format("give it {} rows", rows + 1)};
    }
}

double Lattice::squared_distance(std::int64_t from_row, std::int64_t to_row, std::int64_t column_step) const {
    const double shift = hexagonal ? 0.5 * static_cast<double>((to_row & 1) - (from_row & 1)) : 0;
    double across = std::abs(static_cast<double>(column_step) + shift);
    double down = std::abs(static_cast<double>(to_row - from_row));
    if (toroidal) {
        across = std::min(across, columns - across);
        down = std::min(down, rows - down);
    }
    return across * across + (hexagonal ? 0.75 : 1) * down * down;
}

bool Lattice::are_neighbours(std::uint32_t unit, std::uint32_t other) const {
    const std::int64_t step = std::int64_t{other % columns} - unit % columns;
    return unit != other && squared_distance(unit / columns, other / columns, step) <= (hexagonal ? 1 : 2);
}

std::vector<std::uint32_t> Lattice::neighbours(std::uint32_t unit) const {
    std::vector<std::uint32_t> found;
    for (const std::uint32_t down : {rows - 1, 0U, 1U}) {
        for (const std::uint32_t across : {columns - 1, 0U, 1U}) {
            const std::uint32_t other = (unit / columns + down) % rows * columns + (unit + across) % columns;
            if (are_neighbours(unit, other) && std::ranges::find(found, other) == found.end()) {
                found.push_back(other);
            }
        }
    }
    return found;
}

} // namespace cleat::som
