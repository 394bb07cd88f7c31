#include "algorithms/common/given.hpp"

#include <cleat/error.hpp>

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <utility>

namespace cleat::detail {
namespace {

template <std::integral Number>
std::optional<TypedValue> as_integer(Number number, ElementType type) {
    if (std::cmp_less(number, lowest_of(type)) || std::cmp_greater(number, highest_of(type))) {
        return std::nullopt;
    }
    return TypedValue{static_cast<std::uint64_t>(number) & UINT64_MAX >> (64 - 8 * traits_of(type).size),
                      type};
}

std::optional<TypedValue> as_integer(double number, ElementType type) {
    if (std::trunc(number) != number || number < -0x1p63 || number >= 0x1p64) {
        return std::nullopt;
    }
    return number < 0 ? as_integer(static_cast<std::int64_t>(number), type)
                      : as_integer(static_cast<std::uint64_t>(number), type);
}

template <typename Number>
std::optional<TypedValue> as_floating(Number number, ElementType type) {
    if (type == ElementType::float64) {
        return typed(static_cast<double>(number));
    }
    const double rounds_to_infinity = type == ElementType::float16 ? 65520 : 0x1.ffffffp127;
    if (std::isfinite(number) && std::abs(static_cast<double>(number)) >= rounds_to_infinity) {
        return std::nullopt;
    }
    return type == ElementType::float16 ? TypedValue{Half{static_cast<long double>(number)}.bits(), type}
                                        : typed(static_cast<float>(number));
}

} // namespace

std::string describe_number(TypedValue value) {
    if (value.type == ElementType::float32) {
        return fmt::to_string(value.as<float>());
    }
    return with_number(value, [](auto number) { return fmt::to_string(number); });
}

TypedValue fitted(TypedValue value, ElementType type, std::string_view algorithm,
                  std::string_view parameter) {
    if (value.type == type) {
        return value;
    }
    const ElementTraits& traits = traits_of(type);
    const std::optional<TypedValue> result = with_number(value, [&](auto number) {
        return traits.is_floating ? as_floating(number, type) : as_integer(number, type);
    });
    if (!result) {
        throw Error{
            fmt::format("{}: '{}' is {}, but the elements are {}, which holds {}", algorithm, parameter,
                        describe_number(value), traits.name,
                        traits.is_floating
                            ? fmt::format("finite numbers up to {}", traits.size == 2 ? "65504" : "3.4e38")
                            : fmt::format("whole numbers from {} to {}", lowest_of(type), highest_of(type))),
            "use elements of a type that holds it, or cast the value to their type"};
    }
    return *result;
}

AnyValue fitted(const AnyValue& value, const ValueType& type, std::string_view algorithm,
                std::string_view parameter) {
    return value.type == type ? value : fitted(number_in(value), *type.scalar, algorithm, parameter);
}

AnyValue initial_or_zero(const std::optional<AnyValue>& initial, const ValueType& type,
                         std::string_view algorithm) {
    return initial ? fitted(*initial, type, algorithm, "initial")
                   : AnyValue{type, std::string(type.size, 0).data()};
}

TypedValue number_in(const AnyValue& value) {
    TypedValue number{.type = *value.type.scalar};
    std::memcpy(&number.bits, value.bytes.data(), value.bytes.size());
    return number;
}

} // namespace cleat::detail
