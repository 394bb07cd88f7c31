#include "algorithms/common/given.hpp"
#include "algorithms/common/tiled_program.hpp"
#include "algorithms/expressions/sizes.hpp"
#include "algorithms/transform/assignment.hpp"
#include "base/units.hpp"
#include "core/access.hpp"
#include "transform.cl.hpp"

#include <cleat/error.hpp>
#include <cleat/transform.hpp>

#include <fmt/format.h>

#include <cmath>

namespace cleat::detail {
namespace {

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

/// first + i, rounded once. In units of the least half the sum is whole, and a float that keeps a trace of
/// any bits that it drops rounds to the same half.
Expression half_sequence(Half first) {
    if (!std::isfinite(first)) {
        return Expression{"first"}.with("first", first);
    }
    return Expression{"rounded_to_odd(units + ((long)min(i, 1UL << 20) << 24)) * 0x1p-24f"}
        .with("units", static_cast<std::int64_t>(first * 0x1p24F))
        .with_source("static float rounded_to_odd(long units) {\n"
                     "    const float cut = convert_float_rtz(units);\n"
                     "    return as_float(as_uint(cut) | ((long)cut != units));\n}");
}

void compute_elements(const Queue& queue, std::string_view algorithm, const TypedRegion& output,
                      const Expression& expression) {
    assign_for(algorithm, queue, output, mapped(output.type, expression, {}, output.size()));
}

} // namespace

void assign_for(std::string_view algorithm, const Queue& queue, const TypedRegion& output,
                const TypedInput& input) {
    const TypedRegion target = input.formula ? output : as_moved(output);
    Bindings bindings{queue, algorithm};
    bindings.add_input_as(target.type, "input", input, output.size());
    bindings.require_outputs({{"output", output}}, InPlace::allowed);
    if (output.size() == 0) {
        return;
    }
    TiledProgram program{
        bindings,
        kernels::transform,
        {&Tuning::transform, Traversal::stripes, bindings.widest_streamed(output.type.size), output.size()}};
    program.define("ELEMENT", target.type);
    program.define_streaming(target);
    program.use_packs(target);
    program.build();
    program.run("transform", program.tiles(), {target, output.size()});
}

TypedInput counting(const ValueType& type) {
    return {std::make_shared<Formula>(Formula{"i"}), type};
}

void fill(const Queue& queue, const TypedRegion& output, const AnyValue& value) {
    Binding constant{.name = "value",
                     .kind = Binding::Kind::constant,
                     .value = fitted(value, output.type, "fill", "value")};
    constant.value.type = moved_as(output.type);
    Expression expression{"value"};
    Access::add(expression, std::move(constant));
    compute_elements(queue, "fill", as_moved(output), expression);
}

void iota(const Queue& queue, const TypedRegion& output, const AnyValue& first) {
    const TypedValue start = number_in(fitted(first, output.type, "iota", "first"));
    if (start.type == ElementType::float16) {
        compute_elements(queue, "iota", output, half_sequence(Half::from_bits(start.as<std::uint16_t>())));
    } else if (start.type == ElementType::float32) {
        compute_elements(queue, "iota", output, float_sequence(start.as<float>()));
    } else if (start.type == ElementType::float64) {
        compute_elements(queue, "iota", output, Expression{"first + i"}.with("first", start.as<double>()));
    } else {
        require_sequence_fits(start, output.size());
        compute_elements(queue, "iota", as_moved(output), Expression{"first + i"}.with("first", start.bits));
    }
}

void assign(const Queue& queue, const TypedRegion& output, const TypedInput& input) {
    common_size("assign", {{"input", input}, {"output", output}});
    assign_for("assign", queue, output, input);
}

void transform(const Queue& queue, std::initializer_list<TypedInput> inputs, const TypedRegion& output,
               const Expression& expression) {
    for (const TypedInput& input : inputs) {
        common_size("transform", {{&input == inputs.begin() ? "x" : "y", input}, {"output", output}});
    }
    assign_for("transform", queue, output, mapped(output.type, expression, inputs, output.size()));
}

} // namespace cleat::detail
