#pragma once

#include <cleat/detail/typed.hpp>

#include <cmath>
#include <concepts>
#include <limits>
#include <string>
#include <utility>

namespace cleat::detail {

/// The type of a class's one conversion to a number. A call is ambiguous if it has several.
int promoted(int);
unsigned promoted(unsigned);
long promoted(long);
unsigned long promoted(unsigned long);
long long promoted(long long);
unsigned long long promoted(unsigned long long);
double promoted(double);
long double promoted(long double);

template <typename Value>
using Promoted = decltype(detail::promoted(std::declval<Value>()));

template <typename Value>
concept ClassLike =
    std::is_class_v<std::remove_cvref_t<Value>> || std::is_union_v<std::remove_cvref_t<Value>>;

/// A number for an array of T. It keeps the type that the caller gave it, so that the algorithm can refuse a
/// value that T cannot hold, where C++ would wrap or cut it.
template <Arithmetic T>
class Given {
public:
    Given() : Given{T{}} {}

    /// By value, since a reference binds to no bit-field, and to no static member that lacks a definition.
    template <std::convertible_to<T> Value>
    requires(!ClassLike<Value>) Given(Value value) : value_{keep(value)} {}

    template <std::convertible_to<T> Value>
    requires ClassLike<Value>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a Given does not convert to a T
    Given(Value&& value) : value_{keep(convert(std::forward<Value>(value)))} {}

    operator TypedValue() const { return value_; }

private:
    template <typename Value>
    static auto convert(Value&& value) {
        if constexpr (requires { typename Promoted<Value>; }) {
            return static_cast<Promoted<Value>>(std::forward<Value>(value));
        } else {
            return static_cast<T>(std::forward<Value>(value));
        }
    }

    template <Arithmetic Value>
    static TypedValue keep(Value value) {
        return typed(value);
    }

    /// For a long double, a bool, an enum, or a compiler's own type such as __int128.
    template <typename Value>
    static TypedValue keep(Value given) {
        const auto value = static_cast<long double>(given);
        const bool is_whole = std::trunc(value) == value;
        if (is_whole && value > 0 && value < 0x1p64L) {
            return typed(static_cast<std::uint64_t>(value));
        }
        if (is_whole && value < 0 && value >= -0x1p63L) {
            return typed(static_cast<std::int64_t>(value));
        }
        if (std::isfinite(value) && std::abs(value) > std::numeric_limits<double>::max()) {
            throw Error{ErrorKind::usage, "a long double beyond the range of double fits in no array"};
        }
        const auto rounded = static_cast<double>(value);
        if (std::integral<T> && rounded != value && std::trunc(rounded) == rounded &&
            std::abs(rounded) < 0x1p64) {
            throw Error{ErrorKind::usage,
                        "a number for an array of integers would have to be rounded to " +
                            std::to_string(rounded),
                        "round it yourself, or cast it to the elements' type"};
        }
        return typed(rounded);
    }

    TypedValue value_;
};

template <typename T>
struct GivenAs {
    using Type = T;
};

template <Arithmetic T>
struct GivenAs<T> {
    using Type = Given<T>;
};

template <>
struct GivenAs<Half> {
    using Type = Given<double>;
};

/// A parameter for one element of an array of T, whose type follows from another parameter's.
template <typename T>
using ValueFor = typename GivenAs<std::remove_const_t<T>>::Type;

template <typename T>
AnyValue any_value(const Given<T>& number) {
    return TypedValue(number);
}

} // namespace cleat::detail
