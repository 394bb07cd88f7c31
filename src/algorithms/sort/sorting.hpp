// What the sorts share.
#pragma once

#include "algorithms/common/tiled_program.hpp"

#include <cleat/sort.hpp>

namespace cleat::detail {

/// One call of a sort.
struct Sorting {
    const Queue& queue;
    std::string_view algorithm;
    TypedRegion keys;
    TypedRegion values; ///< as bits, of up to 8 bytes; empty when keys are sorted alone
    SortOptions options;

    bool has_values() const { return values.size() != 0; }

    /// Defines the order, VALUE and HAS_VALUES.
    void define_in(TiledProgram& program) const {
        program.define_order(keys.type, options.descending);
        program.define("VALUE", values.type);
        program.define("HAS_VALUES", has_values() ? 1 : 0);
    }
};

/// Calls `sort` with values that it can move along with the keys. Records of other sizes move afterwards, by
/// the indexes that it moved in their place.
void sort_with_values(const Queue& queue, std::string_view algorithm, const TypedRegion& keys,
                      const std::optional<TypedRegion>& values, const SortOptions& options,
                      const std::function<void(const Sorting&)>& sort);

/// Chooses one of the two below.
void sort_whole(const Sorting& sorting);

/// These need two keys at least. This one takes few launches, but its work grows faster than the keys.
void sort_by_merging(const Sorting& sorting);

void sort_by_digits(const Sorting& sorting);

} // namespace cleat::detail
