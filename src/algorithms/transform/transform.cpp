#include "algorithms/common/given.hpp"
#include "algorithms/common/tiled_program.hpp"
#include "base/units.hpp"
#include "transform.cl.hpp"

#include <cleat/error.hpp>
#include <cleat/transform.hpp>

#include <fmt/format.h>

#include <cmath>

namespace cleat::detail {
namespace {

void compute_elements(const Queue& queue, std::string_view algorithm, std::span<const TypedRegion> inputs,
                      const TypedRegion& output, const Expression& expression) {
    require_arrays(queue, algorithm, {}, {{"output", output}});
    std::vector<Variable> variables;
    std::array<TypedRegion, 2> operands{{{.type = output.type}, {.type = output.type}}};
    std::size_t widest = traits_of(output.type).size;
    for (const TypedRegion& input : inputs) {
        const NamedArray named{variables.empty() ? "x" : "y", input};
        require_equal_sizes(algorithm, named, {"output", output});
        require_arrays(queue, algorithm, {named}, {{"output", output}}, InPlace::allowed);
        operands.at(variables.size()) = input;
        variables.push_back({named.name, input.type});
        widest = std::max(widest, traits_of(input.type).size);
    }
    if (output.size() == 0) {
        return;
    }

    TiledProgram program{queue,
                         algorithm,
                         kernels::transform,
                         {&Tuning::transform, Traversal::stripes, widest, output.size()}};
    program.define("INPUTS", inputs.size());
    program.define("FIRST_INPUT", operands[0].type);
    program.define("SECOND_INPUT", operands[1].type);
    program.define("RESULT", output.type);
    program.define_streaming(output, inputs);
    program.define_packs(
        {{"FIRST_INPUT_PACK", operands[0]}, {"SECOND_INPUT_PACK", operands[1]}, {"RESULT_PACK", output}});
    UserFunction function = element_function("RESULT expression", variables, expression);
    const PackedValues constants = function.constants;
    program.define(std::move(function));
    program.build();
    program.run("transform", program.tiles(), {operands[0], operands[1], output, output.size(), constants});
}

void require_sequence_fits(const TypedValue& first, std::uint64_t count) {
    const ElementTraits& traits = traits_of(first.type);
    const std::uint64_t all_bits = UINT64_MAX >> (64 - 8 * traits.size);
    const std::uint64_t highest = highest_of(first.type);
    const std::uint64_t steps_left = (highest - first.bits) & all_bits;
    if (count > 0 && count - 1 > steps_left) {
        throw Error{fmt::format("iota: 'output' has {}, but element {} already holds {}, the highest {}",
                                base::counted(count, "element"), base::with_commas(steps_left),
                                base::with_commas(highest), traits.name),
                    "use a wider type"};
    }
}

/// first + i, rounded once. A float cannot hold every index, so the whole parts are added as integers. From
/// 2^24 on, the fraction only breaks a tie, and a half of its sign does the same.
Expression float_sequence(float first) {
    if (!(std::abs(first) < 0x1p61F)) { // no index reaches half of its last place
        return Expression{"first"}.with("first", first);
    }
    const float fraction = first - std::trunc(first);
    const auto whole = static_cast<std::int64_t>(first);
    if (fraction == 0) {
        return Expression{"whole + (long)i"}.with("whole", whole);
    }
    return Expression{"whole + (long)i <= 0x1000000 ? (float)(whole + (long)i) + fraction"
                      " : (float)(2 * (whole + (long)i) + (fraction < 0 ? -1 : 1)) * 0.5f"}
        .with("whole", whole)
        .with("fraction", fraction);
}

} // namespace

void fill(const Queue& queue, const TypedRegion& output, TypedValue value) {
    const std::uint64_t bits = fitted(value, output.type, "fill", "value").bits;
    compute_elements(queue, "fill", {}, as_bits(output), Expression{"value"}.with("value", bits));
}

void iota(const Queue& queue, const TypedRegion& output, TypedValue first) {
    first = fitted(first, output.type, "iota", "first");
    if (output.type == ElementType::float32) {
        compute_elements(queue, "iota", {}, output, float_sequence(first.as<float>()));
    } else if (output.type == ElementType::float64) {
        compute_elements(queue, "iota", {}, output,
                         Expression{"first + i"}.with("first", first.as<double>()));
    } else {
        require_sequence_fits(first, output.size());
        compute_elements(queue, "iota", {}, as_bits(output),
                         Expression{"first + i"}.with("first", first.bits));
    }
}

void transform(const Queue& queue, std::initializer_list<TypedRegion> inputs, const TypedRegion& output,
               const Expression& expression) {
    compute_elements(queue, "transform", inputs, output, expression);
}

} // namespace cleat::detail
