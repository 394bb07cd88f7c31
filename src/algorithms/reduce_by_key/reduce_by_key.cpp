#include "algorithms/common/chain.hpp"
#include "reduce_by_key.cl.hpp"

#include <cleat/reduce_by_key.hpp>

namespace cleat::detail {

std::uint64_t reduce_by_key(const Queue& queue, const TypedRegion& keys, const TypedRegion& values,
                            const TypedRegion& unique_keys, const TypedRegion& totals,
                            std::string_view operation) {
    constexpr std::string_view algorithm = "reduce_by_key";
    require_equal_sizes(algorithm, {"keys", keys}, {"values", values});
    require_equal_sizes(algorithm, {"unique_keys", unique_keys}, {"totals", totals});
    require_arrays(queue, algorithm, {{"keys", keys}, {"values", values}},
                   {{"unique_keys", unique_keys}, {"totals", totals}});
    if (keys.size() == 0) {
        return 0;
    }
    const std::size_t value_size = traits_of(values.type).size;
    const ElementType widest = wider_bits(keys.type, values.type);
    TiledProgram program{queue,
                         algorithm,
                         kernels::reduce_by_key,
                         {&Tuning::reduce_by_key, Traversal::runs, traits_of(widest).size, keys.size()}};
    const ElementType carry_half = value_size == 8 ? ElementType::uint64 : program.index_type();
    program.define_order(keys.type, false);
    program.define("ELEMENT", values.type);
    program.define("WIDEST", widest);
    program.define("CARRY_HALF", carry_half);
    program.define("CARRY", carry_half == ElementType::uint64 ? "ulong2" : "uint2");
    program.define(operation_function(values.type, operation));

    const ScratchArray stretches{queue, algorithm, ElementType::uint64, 1, for_the_host};
    run_chained(program, 2 * traits_of(carry_half).size, {as_bits(keys), values, keys.size()},
                {as_bits(unique_keys), totals, totals.size(), &stretches});
    const std::uint64_t count = stretches.read(0).bits;
    require_room(algorithm, {"totals", totals}, count);
    return count;
}

} // namespace cleat::detail
