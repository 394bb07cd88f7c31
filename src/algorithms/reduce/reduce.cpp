#include "algorithms/common/given.hpp"
#include "algorithms/common/tiled_program.hpp"
#include "core/access.hpp"
#include "extreme.cl.hpp"
#include "reduce.cl.hpp"

#include <cleat/reduce.hpp>

namespace cleat::detail {
namespace {

/// What gather.cl needs.
Zeros zeros_to_gather(const TiledProgram& program, std::size_t carry_size) {
    return {program.queue(), program.algorithm(),
            counter_words + program.shares().groups * carry_size / sizeof(std::uint32_t)};
}

} // namespace

TypedValue reduce(const Queue& queue, const TypedRegion& input, TypedValue initial,
                  std::string_view operation) {
    constexpr std::string_view algorithm = "reduce";
    require_arrays(queue, algorithm, {{"input", input}}, {});
    initial = fitted(initial, input.type, algorithm, "initial");
    if (input.size() == 0) {
        return initial;
    }
    const std::size_t element_size = traits_of(input.type).size;
    TiledProgram program{
        queue, algorithm, kernels::reduce, {&Tuning::reduce, Traversal::runs, element_size, input.size()}};
    program.define("ELEMENT", input.type);
    program.define(operation_function(input.type, operation));
    program.build();

    const Shares shares = program.shares();
    Zeros zeros = zeros_to_gather(program, element_size);
    const ScratchArray result{queue, algorithm, input.type, 1, for_the_host};
    program.run("reduce", shares.groups, {input, input.size(), shares.tiles, initial, &zeros, &result});
    return result.read(0);
}

Found find_extreme(const Queue& queue, const TypedRegion& input, Extreme extreme) {
    const std::string_view algorithm = extreme == Extreme::lowest ? "minimum" : "maximum";
    require_arrays(queue, algorithm, {{"input", input}}, {});
    if (input.size() == 0) {
        throw Error{"an empty view has no " + std::string{algorithm}, "check empty() first"};
    }
    const TypedRegion keys = as_widening_bits(input);
    const ElementType held = widened(input.type);
    TiledProgram program{queue,
                         algorithm,
                         kernels::extreme,
                         {&Tuning::extreme, Traversal::stripes, batched_size(keys.type), keys.size()}};
    program.define("STORED", keys.type);
    program.define_packs({{"STORED_PACK", keys}});
    program.define_order(held, extreme == Extreme::highest);
    program.define("CARRY", traits_of(held).size == 4 ? "uint2" : "ulong2");
    program.build();

    const Shares shares = program.shares();
    std::array<std::uint64_t, 2> index_and_key{};
    Zeros zeros = zeros_to_gather(program, 2 * traits_of(held).size);
    const ScratchArray found{queue, algorithm, ElementType::uint64, index_and_key.size(), for_the_host};
    program.run("find_extreme", shares.groups, {keys, keys.size(), shares.tiles, &zeros, &found});
    Access::read(queue, found.region(), std::as_writable_bytes(std::span{index_and_key}));
    return {index_and_key[0], {index_and_key[1], input.type}};
}

} // namespace cleat::detail
