#pragma once

#include <cstdint>
#include <vector>

namespace cleat::som {

/// Where a map's units lie. They are numbered row by row, and next units are 1 apart. On a hexagonal map the
/// odd rows are shifted to the right by half a unit.
struct Lattice {
    std::uint32_t rows = 1;
    std::uint32_t columns = 1;
    bool hexagonal = false;
    bool toroidal = false;

    std::uint32_t units() const { return rows * columns; }

    /// Throws unless such a map can exist.
    void validate() const;

    /// From a unit in `from_row` to the one in `to_row` whose column is greater by `column_step`. Exact.
    double squared_distance(std::int64_t from_row, std::int64_t to_row, std::int64_t column_step) const;

    /// A unit has up to eight neighbours, or six on a hexagonal map.
    bool are_neighbours(std::uint32_t unit, std::uint32_t other) const;
    std::vector<std::uint32_t> neighbours(std::uint32_t unit) const;
};

} // namespace cleat::som
