#pragma once

#include <cleat/device_value.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace cleat {

namespace detail {

/// What a name in an expression stands for.
struct Binding {
    enum class Kind : std::uint8_t {
        constant,
        device_value,
        array,  ///< is read by subscript
        element ///< the array's element at `i`
    };

    std::string name;
    Kind kind;
    TypedInput input; ///< unless it is a constant
    AnyValue value;
};

template <typename T>
Binding bound(const Readable<T>& array) {
    return {.kind = Binding::Kind::array, .input = input_of(array)};
}

template <typename T>
Binding bound(const DeviceValue<T>& value) {
    return {.kind = Binding::Kind::device_value, .input = typed(value.view())};
}

template <typename T>
concept OnDevice = requires(const T& object) {
    detail::bound(object);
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

    template <typename Text>
    requires(std::is_class_v<Text>&& std::is_convertible_v<const Text&, std::string_view>)
        Expression(const Text& text)
        : Expression{static_cast<std::string_view>(text)} {}

    /// Exists only for its message.
    template <detail::FunctionObject F>
    Expression(const F& /*function*/) {
        static_assert(!detail::FunctionObject<F>,
                      "a C++ function cannot run on the device: write OpenCL C in a string, and pass values "
                      "with cleat::Expression::with()");
    }

    /// The same expression, in which `name` stands for a number, a vector or a described struct. Each new
    /// text costs a build, and a new value does not.
    template <typename T>
    requires(!detail::OnDevice<T>) [[nodiscard]] Expression with(std::string name, T value) const {
        return extended(std::move(name),
                        {.kind = detail::Binding::Kind::constant, .value = detail::any_value(value)});
    }

    /// The same for a DeviceValue, or for a view or a Lazy, which the text reads as in `name[i + 1]`. An
    /// index outside the array gives zero, and makes the queue's next wait throw.
    template <detail::OnDevice T>
    [[nodiscard]] Expression with(std::string name, const T& data) const {
        return extended(std::move(name), detail::bound(data));
    }

    /// The same expression, which may use the functions, types and macros of this OpenCL C.
    [[nodiscard]] Expression with_source(std::string_view source) const {
        Expression longer = *this;
        longer.sources_.emplace_back(source);
        return longer;
    }

private:
    friend detail::Access;

    Expression extended(std::string name, detail::Binding binding) const {
        Expression longer = *this;
        binding.name = std::move(name);
        longer.bindings_.push_back(std::move(binding));
        return longer;
    }

    std::string text_;
    std::vector<detail::Binding> bindings_;
    std::vector<std::string> sources_;
};

} // namespace cleat
