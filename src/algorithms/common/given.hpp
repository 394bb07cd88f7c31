// The numbers that a caller gives beside an array, in whatever type.
#pragma once

#include "core/integers.hpp"

#include <cleat/detail/typed.hpp>

#include <string>
#include <string_view>

namespace cleat::detail {

/// Returns visitor(number), with the number as an int64, a uint64 or a double. All are exact.
template <typename Visitor>
auto with_number(TypedValue value, const Visitor& visitor) {
    const ElementTraits& traits = traits_of(value.type);
    if (traits.is_floating) {
        return visitor(traits.size == 4 ? static_cast<double>(value.as<float>()) : value.as<double>());
    }
    const std::uint64_t bits = widened(&value.bits, value.type);
    return traits.is_signed ? visitor(static_cast<std::int64_t>(bits)) : visitor(bits);
}

std::string describe_number(TypedValue value);

/// `value` as a `type`. A floating-point type rounds it. Throws, naming the algorithm's parameter, where it
/// would overflow, wrap or lose a fraction.
TypedValue fitted(TypedValue value, ElementType type, std::string_view algorithm, std::string_view parameter);

/// The same for any element. Only a number comes in another type than the array's.
AnyValue fitted(const AnyValue& value, const ValueType& type, std::string_view algorithm,
                std::string_view parameter);

/// The parameter `initial`, fitted, or else all bits zero.
AnyValue initial_or_zero(const std::optional<AnyValue>& initial, const ValueType& type,
                         std::string_view algorithm);

TypedValue number_in(const AnyValue& value);

} // namespace cleat::detail
