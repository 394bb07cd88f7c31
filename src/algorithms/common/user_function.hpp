// A user's expression as the OpenCL C function that a kernel calls.
#pragma once

#include <cleat/expression.hpp>

#include <array>
#include <span>

namespace cleat::detail {

/// A kernel's ulong8: numbers of any type, each in the low bytes of a word.
using PackedValues = std::array<std::uint64_t, 8>;

struct Variable {
    std::string_view name;
    ElementType type;
};

/// It refers to the strings that it was made from.
struct UserFunction {
    std::string_view declaration;    ///< the result's type and the name
    std::string_view text;           ///< as the user wrote it
    std::vector<Variable> variables; ///< all that the text may name: the parameters, and then the constants
    std::size_t parameters = 0;
    bool takes_constants = false;
    PackedValues constants{};
};

/// `declaration`, such as "bool condition", takes the inputs, the index `i`, and the packed constants.
UserFunction element_function(std::string_view declaration, std::span<const Variable> inputs,
                              const Expression& expression);

/// ELEMENT operation(a, b).
UserFunction operation_function(ElementType type, std::string_view text);

std::string source_of(const UserFunction& function);

/// As in "float x, ulong i", with `qualifier` before each.
std::string declare_all(std::span<const Variable> variables, std::string_view qualifier = {});

} // namespace cleat::detail
