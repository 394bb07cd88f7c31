#include "algorithms/common/chain.hpp"
#include "algorithms/common/given.hpp"
#include "algorithms/common/outcome.hpp"
#include "algorithms/expressions/sizes.hpp"
#include "count.cl.hpp"
#include "extreme.cl.hpp"
#include "reduce.cl.hpp"

#include <cleat/count.hpp>
#include <cleat/reduce.hpp>

namespace cleat::detail {

void reduce(const Queue& queue, const TypedInput& input, const AnyValue& initial, const Expression& operation,
            const Destination& result) {
    constexpr std::string_view algorithm = "reduce";
    const std::uint64_t count = common_size(algorithm, {{"input", input}});
    const AnyValue start = fitted(initial, input.type, algorithm, "initial");
    Bindings bindings{queue, algorithm};
    bindings.add_input("input", input, count);
    bindings.add_operation(operation, input.type);
    bindings.add_constant("INITIAL", start);
    Outcome total{bindings, result};
    if (count == 0) {
        return total.deliver(start);
    }
    TiledProgram program{
        bindings, kernels::reduce, {&Tuning::reduce, Traversal::runs, input.type.size, count}};
    program.define("ELEMENT", input.type);
    program.use_packs({.type = input.type});
    program.build();

    const Shares shares = program.shares();
    Zeros zeros = zeros_to_gather(program, input.type.size);
    program.run("reduce", shares.groups, {count, shares.tiles, &zeros, total.element()});
    total.deliver();
}

void find_extreme(const Queue& queue, const TypedInput& input, Extreme extreme, Wanted wanted,
                  const Destination& result) {
    const std::string_view algorithm = extreme == Extreme::lowest ? "minimum" : "maximum";
    const std::uint64_t count = common_size(algorithm, {{"input", input}});
    const ValueType stored = widening_bits(input.type);
    const std::size_t held_size = widened(input.type).size;
    Bindings bindings{queue, algorithm};
    bindings.add_input_as(stored, "input", input, count);
    Outcome found{bindings, result};
    if (count == 0) {
        throw Error{"an empty view has no " + std::string{algorithm}, "check empty() first"};
    }
    TiledProgram program{
        bindings,
        kernels::extreme,
        {&Tuning::extreme, Traversal::stripes, bindings.widest_streamed(batched_size(stored)), count}};
    program.define("STORED", stored);
    program.use_packs({.type = stored});
    program.define_order(input.type, extreme == Extreme::highest, held_size);
    program.define("CARRY", held_size == 4 ? "uint2" : "ulong2");
    program.build();

    const Shares shares = program.shares();
    Zeros zeros = zeros_to_gather(program, 2 * held_size);
    TypedRegion index{.type = uint64_type};
    TypedRegion key{.type = stored};
    (wanted == Wanted::index ? index : key).region = found.element().region;
    program.run("find_extreme", shares.groups,
                {count, shares.tiles, &zeros, wanted == Wanted::index ? 1U : 0U, index, key});
    found.deliver();
}

std::uint64_t count_if(const Queue& queue, std::string_view algorithm, const TypedInput& input,
                       const Expression& condition, const Destination& count) {
    const std::uint64_t size = common_size(algorithm, {{"input", input}});
    const TypedInput truths = mapped(scalar_type(ElementType::uint8), condition, {&input, 1}, size, true);
    Bindings bindings{queue, algorithm};
    bindings.add_input("input", truths, size);
    Outcome ones{bindings, count};
    if (size == 0) {
        ones.deliver(typed(size));
        return size;
    }
    TiledProgram program{
        bindings,
        kernels::count,
        {&Tuning::extreme, Traversal::stripes, bindings.widest_streamed(batched_size(truths.type)), size}};
    program.use_packs({.type = truths.type});
    program.build();

    const Shares shares = program.shares();
    Zeros zeros = zeros_to_gather(program, sizeof(std::uint64_t));
    program.run("count_ones", shares.groups, {size, shares.tiles, &zeros, ones.element()});
    ones.deliver();
    return size;
}

} // namespace cleat::detail
