#include "algorithms/common/user_function.hpp"

#include "algorithms/common/arrays.hpp"
#include "core/access.hpp"

#include <cleat/error.hpp>

#include <fmt/format.h>

namespace cleat::detail {
namespace {

/// The text stands on lines of its own, so that the compiler's log points into it. Without contraction,
/// a * b + c gives the same bits on every device.
std::string function_source(std::string_view head, std::string_view statements, std::string_view text) {
    return fmt::format("#pragma OPENCL FP_CONTRACT OFF\n"
                       "static {} {{\n{}return (\n#line 1 \"expression\"\n{}\n);}}\n",
                       head, statements, text);
}

} // namespace

UserFunction element_function(std::string_view declaration, std::span<const Variable> inputs,
                              const Expression& expression) {
    UserFunction function{.text = Access::text(expression), .variables = {inputs.begin(), inputs.end()}};
    const std::vector<Constant>& constants = Access::constants(expression);
    if (constants.size() > function.constants.size()) {
        throw Error{fmt::format("the expression '{}' has {} constants, but at most {} are possible",
                                function.text, constants.size(), function.constants.size()),
                    "write those that never change into its text"};
    }
    function.variables.push_back({"i", ElementType::uint64});
    const std::string head = fmt::format("{}({}, const ulong8 cleat_constants)", declaration,
                                         declare_all(function.variables, "const "));
    std::string statements;
    for (std::size_t slot = 0; slot < constants.size(); ++slot) {
        const auto& [name, value] = constants[slot];
        statements += fmt::format("const {0} {1} = as_{0}(({2})cleat_constants.s{3});\n",
                                  traits_of(value.type).opencl_name, name,
                                  traits_of(bits_of(value.type)).opencl_name, slot);
        function.variables.push_back({name, value.type});
        function.constants.at(slot) = value.bits;
    }
    function.source = function_source(head, statements, function.text);
    return function;
}

UserFunction operation_function(ElementType type, std::string_view text) {
    const std::vector<Variable> operands{{"a", type}, {"b", type}};
    const std::string head =
        fmt::format("{} operation({})", traits_of(type).opencl_name, declare_all(operands, "const "));
    return {.text = std::string{text}, .source = function_source(head, {}, text), .variables = operands};
}

std::string declare_all(std::span<const Variable> variables, std::string_view qualifier) {
    std::string list;
    for (const auto& [name, type] : variables) {
        list +=
            fmt::format("{}{}{} {}", list.empty() ? "" : ", ", qualifier, traits_of(type).opencl_name, name);
    }
    return list;
}

} // namespace cleat::detail
