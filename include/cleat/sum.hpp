// Exact sums and dot products.
//
// Integers give the exact Integer. Floats and doubles give the true value rounded once, to the nearest double
// (ties to even), so the bits do not depend on the device, the order or the pieces. Nothing overflows or
// underflows on the way. A true value beyond the doubles is an infinity, and an exact zero is +0. A NaN,
// infinities of both signs, or infinity times zero give NaN. No double support is needed on the device.
#pragma once

#include <cleat/integer.hpp>
#include <cleat/lazy.hpp>
#include <cleat/queue.hpp>
#include <cleat/stream.hpp>
#include <cleat/team.hpp>

namespace cleat {

namespace detail {

template <typename T>
concept Floating = std::is_floating_point_v<T> || std::is_same_v<std::remove_cv_t<T>, Half>;

} // namespace detail

template <typename T>
using SumOf = std::conditional_t<detail::Floating<T>, double, Integer>;

namespace detail {

/// Sums also take bools.
template <typename T>
TypedInput terms_of(const Readable<T>& values) {
    return {
        values,
        element_of<std::conditional_t<std::is_same_v<const T, const bool>, std::uint8_t, T>, Need::number>};
}

template <typename T, typename Result>
Destination total_in(const DeviceValue<Result>& result) {
    static_assert(
        std::is_same_v<Result, float> || std::is_same_v<Result, double> ||
            (!Floating<T> && std::is_integral_v<Result> && sizeof(Result) == 8),
        "a sum stays on the device as a float or a double, or for integers also as a 64-bit integer");
    return destination_of(result);
}

// There is one operand for a sum, and two for a dot product. Result is double or Integer.
template <typename Result>
Result exact_total(const Queue& queue, std::initializer_list<TypedInput> operands);

void exact_total(const Queue& queue, std::initializer_list<TypedInput> operands, const Destination& result);

// `y` is null for a sum.
template <typename Result>
Result exact_total(const Team& team, const Source& x, const Source* y, const StreamOptions& options);

} // namespace detail

template <typename T>
SumOf<T> sum(const Queue& queue, const detail::Readable<T>& values) {
    return detail::exact_total<SumOf<T>>(queue, {detail::terms_of(values)});
}

/// Leaves the true value in `result`, rounded once to its type, and does not wait. If an integer cannot hold
/// it, the queue's next wait throws.
template <typename T, typename Result>
void sum(const Queue& queue, const detail::Readable<T>& values, const DeviceValue<Result>& result) {
    detail::exact_total(queue, {detail::terms_of(values)}, detail::total_in<T>(result));
}

template <typename T>
requires detail::Number<T> || std::is_same_v<T, Half> SumOf<T> sum(const Team& team, const Stream<T>& values,
                                                                   const StreamOptions& options = {}) {
    return detail::exact_total<SumOf<T>>(team, detail::source_of(values), nullptr, options);
}

/// Throws if the two differ in size.
template <typename T, typename Same>
requires std::is_same_v<const T, const Same> SumOf<T> dot(const Queue& queue, const detail::Readable<T>& x,
                                                          const detail::Readable<Same>& y) {
    return detail::exact_total<SumOf<T>>(queue, {detail::terms_of(x), detail::terms_of(y)});
}

template <typename T, typename Result>
void dot(const Queue& queue, const detail::Readable<T>& x, const detail::Readable<T>& y,
         const DeviceValue<Result>& result) {
    detail::exact_total(queue, {detail::terms_of(x), detail::terms_of(y)}, detail::total_in<T>(result));
}

template <typename T>
requires detail::Number<T> || std::is_same_v<T, Half> SumOf<T>
dot(const Team& team, const Stream<T>& x, const Stream<T>& y, const StreamOptions& options = {}) {
    return detail::exact_total<SumOf<T>>(team, detail::source_of(x), &detail::source_of(y), options);
}

} // namespace cleat
