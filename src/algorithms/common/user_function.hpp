// A user's expression as the OpenCL C function that a kernel calls.
#pragma once

#include <cleat/expression.hpp>

#include <array>
#include <span>

namespace cleat::detail {

/// A kernel's ulong8: numbers of any type, each in the low bytes of a word.
using PackedValues = std::array<std::uint64_t, 8>;

struct Variable {
    std::string name;
    ElementType type;
};

struct UserFunction {
    std::string text; ///< as the user wrote it
    std::string source;
    std::vector<Variable> variables; ///< all that the text may name
    PackedValues constants{};
};

/// `declaration`, such as "bool condition", takes the inputs, the index `i`, and the packed constants.
UserFunction element_function(std::string_view declaration, std::span<const Variable> inputs,
                              const Expression& expression);

/// operation(a, b).
UserFunction operation_function(ElementType type, std::string_view text);

/// As in "float x, ulong i", with `qualifier` before each.
std::string declare_all(std::span<const Variable> variables, std::string_view qualifier = {});

} // namespace cleat::detail
