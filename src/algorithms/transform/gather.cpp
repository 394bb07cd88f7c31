#include "algorithms/common/tiled_program.hpp"
#include "algorithms/expressions/sizes.hpp"
#include "algorithms/transform/assignment.hpp"
#include "core/access.hpp"
#include "scatter.cl.hpp"

#include <cleat/gather.hpp>

namespace cleat::detail {

void gather(const Queue& queue, const TypedInput& source, const TypedInput& indexes,
            const TypedRegion& output) {
    const std::uint64_t count = common_size("gather", {{"indexes", indexes}, {"output", output}});
    const TypedRegion target = source.formula ? output : as_moved(output);
    TypedInput moved = source;
    moved.type = target.type;
    Formula formula{"source[indexes[i]]", count};
    Access::add(formula.expression, {.name = "source", .kind = Binding::Kind::array, .input = moved});
    Access::add(formula.expression, {.name = "indexes", .kind = Binding::Kind::array, .input = indexes});
    assign_for("gather", queue, target, {std::make_shared<Formula>(std::move(formula)), target.type});
}

void scatter(const Queue& queue, const TypedInput& input, const TypedInput& indexes,
             const TypedRegion& output) {
    Bindings bindings{queue, "scatter"};
    const std::uint64_t count = common_size("scatter", {{"input", input}, {"indexes", indexes}});
    const TypedRegion target = as_moved(output);
    bindings.add_input_as(target.type, "input", input, count);
    bindings.add_input("indexes", indexes, count);
    bindings.require_outputs({{"output", output}});
    if (count == 0) {
        return;
    }
    bindings.add_fault("INDEX_FAULT", {"scatter", "{0}: an index is {1}, but the size of 'output' is {2}",
                                       "that element was not written"});
    TiledProgram program{
        bindings,
        kernels::scatter,
        {&Tuning::transform, Traversal::stripes, std::max<std::size_t>(4, input.type.size), count}};
    program.define("ELEMENT", target.type);
    program.build();
    program.run("scatter", program.tiles(), {count, target, output.size()});
}

} // namespace cleat::detail
