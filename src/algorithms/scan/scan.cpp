#include "algorithms/common/chain.hpp"
#include "algorithms/common/given.hpp"
#include "scan.cl.hpp"

#include <cleat/scan.hpp>

namespace cleat::detail {

void scan(const Queue& queue, const TypedRegion& input, const TypedRegion& output,
          std::optional<TypedValue> initial, std::string_view operation) {
    const std::string_view algorithm = initial ? "exclusive_scan" : "inclusive_scan";
    require_equal_sizes(algorithm, {"input", input}, {"output", output});
    require_arrays(queue, algorithm, {{"input", input}}, {{"output", output}}, InPlace::allowed);
    if (initial) {
        initial = fitted(*initial, input.type, algorithm, "initial");
    }
    if (input.size() == 0) {
        return;
    }
    const std::size_t element_size = traits_of(input.type).size;
    TiledProgram program{
        queue, algorithm, kernels::scan, {&Tuning::scan, Traversal::runs, element_size, input.size()}};
    program.define("ELEMENT", input.type);
    program.define_streaming(output, {&input, 1});
    program.define(operation_function(input.type, operation));
    run_chained(program, element_size, {input, input.size()},
                {output, initial ? 1U : 0U, initial.value_or(TypedValue{.type = input.type})});
}

} // namespace cleat::detail
