#include "algorithms/common/tiled_program.hpp"
#include "core/access.hpp"
#include "extreme.cl.hpp"
#include "reduce.cl.hpp"

#include <cleat/reduce.hpp>

namespace cleat::detail {
namespace {

/// Reduces each tile, and then the tiles' totals in the same way.
TypedValue reduce_in_rounds(const TiledProgram& program, const TypedRegion& input,
                            const std::optional<TypedValue>& initial) {
    const std::uint64_t tiles = program.tiles(input.size());
    const ScratchArray totals{program.queue(), program.algorithm(), input.type, tiles};
    program.run(
        "reduce_tiles", tiles,
        {input, input.size(), initial ? 1U : 0U, initial.value_or(TypedValue{.type = input.type}), &totals});
    return tiles == 1 ? totals.read(0) : reduce_in_rounds(program, totals.array(), std::nullopt);
}

} // namespace

TypedValue reduce(const Queue& queue, const TypedRegion& input, TypedValue initial,
                  std::string_view operation) {
    constexpr std::string_view algorithm = "reduce";
    require_arrays(queue, algorithm, {{"input", input}}, {});
    if (input.size() == 0) {
        return initial;
    }
    TiledProgram program{queue,           algorithm,       kernels::reduce,
                         &Tuning::reduce, Traversal::runs, traits_of(input.type).size};
    program.define("ELEMENT", input.type);
    program.define(operation_function(input.type, operation));
    return reduce_in_rounds(program, input, initial);
}

Found find_extreme(const Queue& queue, const TypedRegion& input, Extreme extreme) {
    const std::string_view algorithm = extreme == Extreme::lowest ? "minimum" : "maximum";
    require_arrays(queue, algorithm, {{"input", input}}, {});
    if (input.size() == 0) {
        throw Error{"an empty view has no " + std::string{algorithm}, "check empty() first"};
    }
    const TypedRegion keys = as_widening_bits(input);
    const ElementType held = widened(input.type);
    TiledProgram program{
        queue, algorithm, kernels::extreme, &Tuning::extreme, Traversal::stripes, traits_of(held).size};
    program.define("STORED", keys.type);
    program.define_order(held, extreme == Extreme::highest);

    const Shares shares = program.shares(keys.size());
    std::array<std::uint64_t, 2> index_and_key{};
    const ScratchArray best_tiles{queue, algorithm, ElementType::uint64, 2 * shares.groups};
    const ScratchArray found{queue, algorithm, ElementType::uint64, index_and_key.size()};
    program.run("score_tiles", shares.groups, {keys, keys.size(), shares.tiles, &best_tiles});
    program.run("locate", 1, {keys, keys.size(), &best_tiles, shares.groups, &found});
    Access::read(queue, found.array().region, std::as_writable_bytes(std::span{index_and_key}));
    return {index_and_key[0], {index_and_key[1], input.type}};
}

} // namespace cleat::detail
