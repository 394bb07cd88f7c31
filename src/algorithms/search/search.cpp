#include "algorithms/common/tiled_program.hpp"
#include "algorithms/expressions/sizes.hpp"
#include "search.cl.hpp"

#include <cleat/search.hpp>

namespace cleat::detail {

void search(const Queue& queue, Bound bound, const TypedInput& sorted, const TypedInput& keys,
            const TypedRegion& places, const SortOptions& options) {
    const std::string_view algorithm = bound == Bound::lower ? "lower_bound" : "upper_bound";
    const std::uint64_t sorted_count = common_size(algorithm, {{"sorted", sorted}});
    const std::uint64_t count = common_size(algorithm, {{"keys", keys}, {"places", places}});
    require_range(algorithm, {"places", places}, sorted_count, "the size of 'sorted'");
    Bindings bindings{queue, algorithm};
    bindings.add_input_as(moved_as(keys.type), "sorted", sorted, sorted_count, Reading::anywhere);
    bindings.add_input_as(moved_as(keys.type), "keys", keys, count);
    bindings.require_outputs({{"places", places}});
    if (count == 0) {
        return;
    }
    TiledProgram program{
        bindings, kernels::search, {&Tuning::search, Traversal::stripes, sizeof(std::uint32_t), count}};
    program.define_order(keys.type, options.descending);
    program.define("UPPER", bound == Bound::upper ? 1 : 0);
    program.define("INDEX", sorted_count > UINT32_MAX ? uint64_type : program.index_type());
    program.define("PLACE", places.type);
    program.build();
    program.run("search", program.tiles(), {sorted_count, count, places});
}

} // namespace cleat::detail
