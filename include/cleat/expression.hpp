#pragma once

#include <cleat/detail/typed.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace cleat {

/// An OpenCL C expression that an algorithm evaluates for each element, such as "sqrt(x) + i".
/// A string converts to it.
class Expression {
public:
    struct Constant {
        std::string name;
        detail::TypedValue value;
    };

    Expression(const char* text) : text_{text} {}
    Expression(std::string_view text) : text_{text} {}
    Expression(std::string text) : text_{std::move(text)} {}

    /// The same expression, in which `name` stands for `value`. Each new text costs a build, and a new value
    /// does not. An expression may have eight constants.
    template <detail::Arithmetic T>
    [[nodiscard]] Expression with(std::string name, T value) const {
        Expression extended = *this;
        extended.constants_.push_back({std::move(name), detail::typed(value)});
        return extended;
    }

    const std::string& text() const { return text_; }
    const std::vector<Constant>& constants() const { return constants_; }

private:
    std::string text_;
    std::vector<Constant> constants_;
};

} // namespace cleat
