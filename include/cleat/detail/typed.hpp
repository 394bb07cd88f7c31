// Views and values with their C++ type turned into data, for the compiled side of the algorithms.
#pragma once

#include <cleat/detail/argument.hpp>

#include <cstring>
#include <string>

namespace cleat::detail {

/// A number of any size that a kernel can compute with.
template <typename T>
concept Arithmetic = Number<T> && !std::is_same_v<std::remove_cv_t<T>, bool>;

/// What an algorithm writes to.
template <typename T>
concept Writable = !std::is_const_v<T>;

/// An input whose element type follows from another parameter.
template <typename T>
using Input = std::type_identity_t<Readable<std::remove_const_t<T>>>;

/// What an algorithm needs its elements to be.
enum class Need { any, number, integer };

/// The one place where the compiler refuses a type.
template <typename T, Need Needed>
struct Checked {
    static constexpr bool is_element = has_device_type<T>() && !std::is_same_v<T, bool>;
    static constexpr bool is_number = Arithmetic<T> || std::is_same_v<T, Half> || std::is_enum_v<T>;
    static_assert(Needed != Need::any || is_element,
                  "an element has to be a number (std::uint8_t in place of bool), a cleat::Half, a "
                  "cleat::Vector, or a struct that CLEAT_STRUCT describes");
    static_assert(Needed != Need::number || is_number,
                  "this algorithm orders or adds plain numbers: take them out of your elements with a "
                  "cleat::Lazy, or sort records with cleat::sort_by()");
    static_assert(Needed != Need::integer || (is_number && std::is_integral_v<T>),
                  "indexes, offsets and lengths have to be integers");
    static constexpr ValueType type = value_type_of<T>();
};

template <typename T, Need Needed = Need::any>
// NOLINTNEXTLINE(modernize-avoid-c-style-cast): there is none, but clang-tidy sees one around `Needed`
inline constexpr ValueType element_of = Checked<std::remove_cv_t<T>, Needed>::type;

struct TypedRegion {
    Region region;
    ValueType type;

    std::uint64_t size() const { return region.size() / type.size; }
};

/// An array, or else a formula for its elements.
struct TypedInput {
    TypedInput() = default;
    TypedInput(TypedRegion array) : region{std::move(array.region)}, type{array.type} {}
    TypedInput(std::shared_ptr<const Formula> computed, const ValueType& result)
        : type{result}, formula{std::move(computed)} {}

    template <typename T>
    TypedInput(const Readable<T>& input, const ValueType& element)
        : region{input.region_}, type{element}, formula{input.formula_} {}

    Region region;
    ValueType type;
    std::shared_ptr<const Formula> formula;
};

/// One number.
struct TypedValue {
    std::uint64_t bits = 0; ///< the value's bytes come first
    ElementType type;

    template <Arithmetic T>
    T as() const {
        T value{};
        std::memcpy(&value, &bits, sizeof value);
        return value;
    }
};

/// One element of any type.
struct AnyValue {
    AnyValue() = default;
    AnyValue(const ValueType& element, const void* object)
        : type{element}, bytes{static_cast<const char*>(object), element.size} {}
    AnyValue(const TypedValue& number) : AnyValue{scalar_type(number.type), &number.bits} {}

    ValueType type;
    std::string bytes;
};

/// Where an algorithm's single result goes: to the host, or else to an element on the device.
struct Destination {
    TypedRegion element;
    void* host = nullptr;
};

template <Need Needed = Need::any, typename T>
TypedRegion typed(const View<T>& view) {
    return {region_of(view), element_of<T, Needed>};
}

template <Need Needed = Need::any, typename T>
TypedInput input_of(const Readable<T>& input) {
    return {input, element_of<T, Needed>};
}

template <Arithmetic T>
TypedValue typed(T value) {
    TypedValue erased{.type = element_type_of<T>()};
    std::memcpy(&erased.bits, &value, sizeof value);
    return erased;
}

template <typename T>
AnyValue any_value(const T& value) {
    return {element_of<T>, &value};
}

/// Calls `algorithm` with a Destination on the host, and returns what it left there.
template <typename T, typename Algorithm>
std::remove_const_t<T> returned_by(const Algorithm& algorithm) {
    std::array<std::byte, sizeof(T)> bytes{};
    algorithm(Destination{{{}, value_type_of<T>()}, bytes.data()});
    return std::bit_cast<std::remove_const_t<T>>(bytes);
}

} // namespace cleat::detail
