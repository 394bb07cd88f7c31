#pragma once

#include <cleat/detail/typed.hpp>

#include <cmath>
#include <concepts>
#include <limits>

namespace cleat::detail {

/// A number for an array of T. It keeps the type that the caller gave it, so that the algorithm can refuse a
/// value that T cannot hold, where C++ would wrap or cut it.
template <Arithmetic T>
class Given {
public:
    Given() : Given{T{}} {}

    template <std::convertible_to<T> Value>
    Given(const Value& value) : value_{keep(value)} {}

    operator TypedValue() const { return value_; }

private:
    template <typename Value>
    static TypedValue keep(const Value& value) {
        if constexpr (Arithmetic<Value>) {
            return typed(value);
        } else if constexpr (std::is_same_v<Value, long double>) {
            return keep_long_double(value);
        } else if constexpr (requires {
                                 { +value } -> Arithmetic;
                             }) { // a bool, an enum or an atomic
            return typed(+value);
        } else {
            return typed(static_cast<T>(value));
        }
    }

    /// Whole numbers of 64 bits stay exact.
    static TypedValue keep_long_double(long double value) {
        if (value >= 0x1p53L && value < 0x1p64L) {
            return typed(static_cast<std::uint64_t>(value));
        }
        if (value <= -0x1p53L && value >= -0x1p63L) {
            return typed(static_cast<std::int64_t>(value));
        }
        if (std::isfinite(value) && std::abs(value) > std::numeric_limits<double>::max()) {
            throw Error{"a long double beyond the range of double fits in no array"};
        }
        return typed(static_cast<double>(value));
    }

    TypedValue value_;
};

/// A parameter whose type follows from another's.
template <typename T>
using NumberFor = std::type_identity_t<Given<std::remove_const_t<T>>>;

} // namespace cleat::detail
