#include "algorithms/common/tiled_program.hpp"
#include "algorithms/expressions/sizes.hpp"
#include "base/units.hpp"
#include "merge_inputs.cl.hpp"

#include <cleat/merge.hpp>

#include <fmt/format.h>

namespace cleat::detail {

void merge(const Queue& queue, const Merged& keys, const std::optional<Merged>& values,
           const SortOptions& options) {
    const std::string_view algorithm = values ? "merge_by_key" : "merge";
    const std::uint64_t first_size =
        values ? common_size(algorithm, {{"first_keys", keys.first}, {"first_values", values->first}})
               : common_size(algorithm, {{"first", keys.first}});
    const std::uint64_t second_size =
        values ? common_size(algorithm, {{"second_keys", keys.second}, {"second_values", values->second}})
               : common_size(algorithm, {{"second", keys.second}});
    const std::uint64_t count = first_size + second_size;
    const std::string_view output_name = values ? "keys" : "output";
    if (keys.output.size() != count) {
        throw Error{fmt::format("{}: the inputs have {} and {}, but '{}' has {}", algorithm,
                                base::with_commas(first_size), base::counted(second_size, "element"),
                                output_name, base::with_commas(keys.output.size())),
                    "it needs as many as both together"};
    }
    const TypedRegion merged_keys = as_moved(keys.output);
    const TypedRegion merged_values =
        values ? as_moved(values->output) : TypedRegion{.type = merged_keys.type};
    Bindings bindings{queue, algorithm};
    bindings.add_input_as(merged_keys.type, "first_keys", keys.first, first_size, Reading::anywhere);
    bindings.add_input_as(merged_keys.type, "second_keys", keys.second, second_size, Reading::anywhere);
    if (values) {
        common_size(algorithm, {{"keys", keys.output}, {"values", values->output}});
        bindings.add_input_as(merged_values.type, "first_values", values->first, first_size,
                              Reading::anywhere);
        bindings.add_input_as(merged_values.type, "second_values", values->second, second_size,
                              Reading::anywhere);
    }
    bindings.require_outputs({{output_name, merged_keys}, {"values", merged_values}});
    if (count == 0) {
        return;
    }
    bindings.add_fault("ORDER_FAULT", {std::string{algorithm},
                                       options.descending ? "{0}: an input is not in descending order"
                                                          : "{0}: an input is not in ascending order",
                                       "sort both first, with the same options"});
    TiledProgram program{bindings,
                         kernels::merge_inputs,
                         {&Tuning::merge_path, Traversal::runs, sizeof(std::uint32_t), count}};
    program.define_order(keys.output.type, options.descending);
    program.define("VALUE", merged_values.type);
    program.define("HAS_VALUES", values ? 1 : 0);
    const bool finds_own_parts = program.tiles() <= program.tuning().searching_groups;
    program.define("FINDS_OWN_PART", finds_own_parts ? 1 : 0);
    program.build();

    const ScratchArray starts{queue, algorithm, uint64_type, finds_own_parts ? 0 : program.tiles() + 1};
    if (!finds_own_parts) {
        program.run("find_starts", program.tiles() / program.group_size() + 1, {first_size, count, &starts});
    }
    program.run("merge_tiles", program.tiles(), {first_size, count, &starts, merged_keys, merged_values});
}

} // namespace cleat::detail
