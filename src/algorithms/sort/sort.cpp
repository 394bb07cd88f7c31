#include "algorithms/common/tiled_program.hpp"
#include "sort.cl.hpp"

#include <cleat/scan.hpp>
#include <cleat/sort.hpp>

namespace cleat::detail {
namespace {

/// Gives an even number of passes, so that the keys end where they began.
constexpr std::uint64_t digit_bits = 8;

struct KeysAndValues {
    TypedRegion keys;
    TypedRegion values; ///< empty when keys are sorted alone
};

} // namespace

void sort(const Queue& queue, const TypedRegion& keys, const std::optional<TypedRegion>& values,
          const SortOptions& options) {
    const std::string_view algorithm = values ? "sort_by_key" : "sort";
    KeysAndValues from{as_bits(keys), as_bits(values.value_or(TypedRegion{.type = keys.type}))};
    if (values) {
        require_equal_sizes(algorithm, {"keys", keys}, {"values", *values});
    }
    require_arrays(queue, algorithm, {}, {{"keys", keys}, {"values", from.values}});
    const std::uint64_t count = keys.size();
    if (count < 2) {
        return;
    }

    const std::size_t key_size = traits_of(keys.type).size;
    const ElementType widest =
        traits_of(from.values.type).size > key_size ? from.values.type : from.keys.type;
    TiledProgram program{queue,
                         algorithm,
                         kernels::sort,
                         values ? &Tuning::sort_by_key : &Tuning::sort,
                         Traversal::stripes,
                         traits_of(widest).size};
    const ElementType index = program.index_type(count);
    program.define_order(keys.type, options.descending);
    program.define("VALUE", from.values.type);
    program.define("WIDEST", widest);
    program.define("HAS_VALUES", values ? 1 : 0);
    program.define("INDEX", index);
    program.define("DIGIT_BITS", digit_bits);

    const std::uint64_t tiles = program.tiles(count);
    const ScratchArray spare_keys{queue, algorithm, from.keys.type, count};
    const ScratchArray spare_values{queue, algorithm, from.values.type, from.values.size()};
    const ScratchArray places{queue, algorithm, index, tiles << digit_bits};
    KeysAndValues to{spare_keys.array(), spare_values.array()};
    for (std::uint64_t shift = 0; shift < 8 * key_size; shift += digit_bits) {
        program.run("count_digits", tiles, {from.keys, count, shift, &places});
        scan(queue, places.array(), places.array(), TypedValue{.type = index}, "a + b");
        program.run("scatter", tiles, {from.keys, from.values, count, shift, &places, to.keys, to.values});
        std::swap(from, to);
    }
}

} // namespace cleat::detail
