#include "algorithms/common/chain.hpp"
#include "copy_if.cl.hpp"

#include <cleat/copy_if.hpp>

namespace cleat::detail {

std::uint64_t copy_if(const Queue& queue, const TypedRegion& input, const TypedRegion& output,
                      const Expression& condition) {
    constexpr std::string_view algorithm = "copy_if";
    require_arrays(queue, algorithm, {{"input", input}}, {{"output", output}});
    if (input.size() == 0) {
        return 0;
    }
    TiledProgram program{queue,
                         algorithm,
                         kernels::copy_if,
                         {&Tuning::copy_if, Traversal::runs, traits_of(input.type).size, input.size()}};
    const ElementType index = program.index_type();
    UserFunction function =
        element_function("bool condition", std::array{Variable{"x", input.type}}, condition);
    program.define("ELEMENT", input.type);
    program.define("INDEX", index);
    const PackedValues constants = function.constants;
    program.define(std::move(function));

    const ScratchArray kept{queue, algorithm, ElementType::uint64, 1, for_the_host};
    run_chained(program, traits_of(index).size, {input, input.size(), constants},
                {output, output.size(), &kept});
    const std::uint64_t count = kept.read(0).bits;
    require_room(algorithm, {"output", output}, count);
    return count;
}

} // namespace cleat::detail
