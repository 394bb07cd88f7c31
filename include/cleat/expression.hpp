#pragma once

#include <cleat/detail/typed.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace cleat {

namespace detail {
struct Constant {
    std::string name;
    TypedValue value;
};

template <typename T>
concept FunctionObject = std::is_function_v<T> ||
    (std::is_class_v<T> && !std::is_convertible_v<T, std::string_view>);
} // namespace detail

/// An OpenCL C expression that an algorithm evaluates for each element, such as "sqrt(x) + i".
/// A string converts to it.
class Expression {
public:
    Expression(const char* text) : text_{text} {}
    Expression(std::string_view text) : text_{text} {}
    Expression(std::string text) : text_{std::move(text)} {}

    /// Exists only for its message.
    template <detail::FunctionObject F>
    Expression(const F& /*function*/) {
        static_assert(!detail::FunctionObject<F>,
                      "a C++ function cannot run on the device: write OpenCL C in a string, and pass values "
                      "with cleat::Expression::with()");
    }

    /// The same expression, in which `name` stands for `value`. Each new text costs a build, and a new value
    /// does not. An expression may have eight constants.
    template <detail::Arithmetic T>
    [[nodiscard]] Expression with(std::string name, T value) const {
        Expression extended = *this;
        extended.constants_.push_back({std::move(name), detail::typed(value)});
        return extended;
    }

private:
    friend detail::Access;

    std::string text_;
    std::vector<detail::Constant> constants_;
};

} // namespace cleat
