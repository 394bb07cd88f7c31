#include "algorithms/common/user_function.hpp"

#include "algorithms/common/arrays.hpp"
#include "core/access.hpp"

#include <cleat/error.hpp>

#include <fmt/format.h>

namespace cleat::detail {

UserFunction element_function(std::string_view declaration, std::span<const Variable> inputs,
                              const Expression& expression) {
    UserFunction function{.declaration = declaration,
                          .text = Access::text(expression),
                          .parameters = inputs.size() + 1,
                          .takes_constants = true};
    const std::vector<Constant>& constants = Access::constants(expression);
    if (constants.size() > function.constants.size()) {
        throw Error{fmt::format("the expression '{}' has {} constants, but at most {} are possible",
                                function.text, constants.size(), function.constants.size()),
                    "write those that never change into its text"};
    }
    function.variables.reserve(function.parameters + constants.size());
    function.variables.assign(inputs.begin(), inputs.end());
    function.variables.push_back({"i", ElementType::uint64});
    for (std::size_t slot = 0; slot < constants.size(); ++slot) {
        function.variables.push_back({constants[slot].name, constants[slot].value.type});
        function.constants.at(slot) = constants[slot].value.bits;
    }
    return function;
}

UserFunction operation_function(ElementType type, std::string_view text) {
    return {.declaration = "ELEMENT operation",
            .text = text,
            .variables = {{"a", type}, {"b", type}},
            .parameters = 2};
}

std::string source_of(const UserFunction& function) {
    const std::span variables{function.variables};
    std::string statements;
    std::size_t slot = 0;
    for (const auto& [name, type] : variables.subspan(function.parameters)) {
        statements +=
            fmt::format("const {0} {1} = as_{0}(({2})cleat_constants.s{3});\n", traits_of(type).opencl_name,
                        name, traits_of(bits_of(type)).opencl_name, slot++);
    }
    // The text stands on lines of its own, so that the compiler's log points into it. Without contraction,
    // a * b + c gives the same bits on every device.
    return fmt::format("#pragma OPENCL FP_CONTRACT OFF\n"
                       "static {}({}{}) {{\n{}return (\n#line 1 \"expression\"\n{}\n);}}\n",
                       function.declaration, declare_all(variables.first(function.parameters), "const "),
                       function.takes_constants ? ", const ulong8 cleat_constants" : "", statements,
                       function.text);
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
