#include "algorithms/common/chain.hpp"
#include "algorithms/common/given.hpp"
#include "algorithms/expressions/sizes.hpp"
#include "scan.cl.hpp"

#include <cleat/scan.hpp>

namespace cleat::detail {

void scan(const Queue& queue, const TypedInput& input, const TypedRegion& output,
          const std::optional<AnyValue>& initial, const Expression& operation) {
    const std::string_view algorithm = initial ? "exclusive_scan" : "inclusive_scan";
    const std::uint64_t count = common_size(algorithm, {{"input", input}, {"output", output}});
    Bindings bindings{queue, algorithm};
    bindings.add_input("input", input, count);
    bindings.add_operation(operation, input.type);
    bindings.require_outputs({{"output", output}}, InPlace::allowed);
    bindings.add_constant("INITIAL", initial_or_zero(initial, input.type, algorithm));
    if (count == 0) {
        return;
    }
    TiledProgram program{bindings, kernels::scan, {&Tuning::scan, Traversal::runs, input.type.size, count}};
    program.define("ELEMENT", input.type);
    program.define_streaming(output);
    program.use_packs(output);
    run_chained(program, input.type.size, {count}, {output, initial ? 1U : 0U});
}

} // namespace cleat::detail
