// What the two sorts share.
#pragma once

#include "algorithms/common/tiled_program.hpp"

#include <cleat/sort.hpp>

namespace cleat::detail {

/// One call of a sort, with at least two keys.
struct Sorting {
    const Queue& queue;
    std::string_view algorithm;
    TypedRegion keys;
    TypedRegion values; ///< as bits; empty when keys are sorted alone
    SortOptions options;

    bool has_values() const { return values.size() != 0; }

    /// Defines the order, VALUE and HAS_VALUES.
    void define_in(TiledProgram& program) const {
        program.define_order(keys.type, options.descending);
        program.define("VALUE", values.type);
        program.define("HAS_VALUES", has_values() ? 1 : 0);
    }
};

/// Takes few launches, but its work grows faster than the keys.
void sort_by_merging(const Sorting& sorting);

void sort_by_digits(const Sorting& sorting);

} // namespace cleat::detail
