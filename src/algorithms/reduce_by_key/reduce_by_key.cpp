#include "algorithms/common/chain.hpp"
#include "algorithms/common/outcome.hpp"
#include "algorithms/common/stretch_carry.hpp"
#include "algorithms/expressions/sizes.hpp"
#include "reduce_by_key.cl.hpp"

#include <cleat/reduce_by_key.hpp>
#include <cleat/unique.hpp>

namespace cleat::detail {
namespace {

void total_stretches(const Queue& queue, std::string_view algorithm, const TypedInput& keys,
                     const TypedInput& values, const TypedRegion& unique_keys, const NamedArray& totals,
                     const Expression& operation, const Destination& count) {
    const std::uint64_t size = common_size(algorithm, {{"keys", keys}, {"values", values}});
    common_size(algorithm, {{"unique_keys", unique_keys}, {totals.name, totals.array}});
    Bindings bindings{queue, algorithm};
    bindings.add_input_as(moved_as(keys.type), "keys", keys, size);
    bindings.add_input("values", values, size);
    bindings.add_operation(operation, values.type);
    bindings.require_outputs({{"unique_keys", unique_keys}, totals, {"result", count.element}});
    OutputCount stretches{bindings, count, totals, size};
    if (size == 0) {
        return stretches.deliver_zero();
    }
    // A slot of local memory holds a key or a value, and a run's heads are the bits of a word.
    const std::size_t unit = std::max<std::size_t>(4, keys.type.size);
    const std::size_t slot_size = (values.type.size + unit - 1) / unit * unit;
    const std::size_t carry_size = stretch_carry_size(values.type);
    TiledProgram program{bindings,
                         kernels::reduce_by_key,
                         {&Tuning::reduce_by_key, Traversal::runs, slot_size, size, 32, carry_size}};
    program.define_order(keys.type, false);
    define_stretch_carry(program, values.type);
    run_chained(program, carry_size, {size},
                {as_moved(unique_keys), totals.array, totals.array.size(), stretches.element()});
    stretches.deliver();
}

} // namespace

void reduce_by_key(const Queue& queue, const TypedInput& keys, const TypedInput& values,
                   const TypedRegion& unique_keys, const TypedRegion& totals, const Expression& operation,
                   const Destination& count) {
    total_stretches(queue, "reduce_by_key", keys, values, unique_keys, {"totals", totals}, operation, count);
}

void run_lengths(const Queue& queue, const TypedInput& keys, const TypedRegion& unique_keys,
                 const TypedRegion& lengths, const Destination& count) {
    constexpr std::string_view algorithm = "run_lengths";
    const std::uint64_t size = common_size(algorithm, {{"keys", keys}});
    require_range(algorithm, {"lengths", lengths}, size, "the number of keys");
    total_stretches(queue, algorithm, keys, mapped(lengths.type, "1", {}, size), unique_keys,
                    {"lengths", lengths}, "a + b", count);
}

} // namespace cleat::detail
