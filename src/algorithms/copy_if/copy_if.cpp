#include "algorithms/common/chain.hpp"
#include "algorithms/common/outcome.hpp"
#include "algorithms/expressions/sizes.hpp"
#include "copy_if.cl.hpp"

#include <cleat/copy_if.hpp>
#include <cleat/count.hpp>
#include <cleat/unique.hpp>

namespace cleat::detail {
namespace {

/// One call of copy_if.cl.
struct Selection {
    std::string_view algorithm;
    const TypedInput& input;
    std::uint64_t size;
    NamedArray output;
    const Expression* condition; ///< null for unique keys
    bool keeps_others = false;
};

void select_elements(const Queue& queue, const Selection& call, const Destination& count) {
    const TypedRegion output = call.condition != nullptr ? call.output.array : as_moved(call.output.array);
    Bindings bindings{queue, call.algorithm};
    bindings.add_input_as(output.type, "input", call.input, call.size);
    if (call.condition != nullptr) {
        bindings.add_condition(*call.condition, output.type, call.size);
    }
    bindings.require_outputs({call.output, {"result", count.element}});
    OutputCount kept{bindings, count, call.output, call.size};
    if (call.size == 0) {
        return kept.deliver_zero();
    }
    constexpr std::uint64_t bits_in_a_mask = 64;
    TiledProgram program{bindings,
                         kernels::copy_if,
                         {&Tuning::copy_if, Traversal::runs, output.type.size, call.size, bits_in_a_mask}};
    program.define("ELEMENT", output.type);
    program.define("INDEX", program.index_type());
    program.define("PARTITION", call.keeps_others ? 1 : 0);
    program.define("UNIQUE", call.condition == nullptr ? 1 : 0);
    if (call.condition == nullptr) {
        program.define_order(call.input.type, false);
    }
    program.use_packs({.type = output.type});

    LaunchValues outputs{output, output.size(), kept.element()};
    std::optional<ScratchArray> counted;
    if (call.keeps_others) {
        outputs.emplace_back(&counted.emplace(queue, call.algorithm, uint64_type, 1));
        const TypedInput sized = mapped(call.input.type, "x", {&call.input, 1}, call.size);
        count_if(queue, call.algorithm, known_size(call.input) ? call.input : sized, *call.condition,
                 {counted->array()});
    }
    run_chained(program, program.index_type().size, {call.size}, outputs);
    kept.deliver();
}

} // namespace

void copy_if(const Queue& queue, const TypedInput& input, const TypedRegion& output,
             const Expression& condition, const Destination& count) {
    const std::uint64_t size = common_size("copy_if", {{"input", input}});
    select_elements(queue, {"copy_if", input, size, {"output", output}, &condition}, count);
}

void partition(const Queue& queue, const TypedInput& input, const TypedRegion& output,
               const Expression& condition, const Destination& count) {
    const std::uint64_t size = common_size("partition", {{"input", input}, {"output", output}});
    select_elements(queue, {"partition", input, size, {"output", output}, &condition, true}, count);
}

void unique(const Queue& queue, const TypedInput& keys, const TypedRegion& unique_keys,
            const Destination& count) {
    const std::uint64_t size = common_size("unique", {{"keys", keys}});
    select_elements(queue, {"unique", keys, size, {"unique_keys", unique_keys}, nullptr}, count);
}

} // namespace cleat::detail
