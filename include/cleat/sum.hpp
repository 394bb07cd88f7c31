// Exact sums and dot products.
//
// Integers give the exact Integer. Floats and doubles give the true value rounded once, to the nearest double
// (ties to even), so the bits do not depend on the device, the order or the pieces. Nothing overflows or
// underflows on the way. A true value beyond the doubles is an infinity, and an exact zero is +0. A NaN,
// infinities of both signs, or infinity times zero give NaN. No double support is needed on the device.
#pragma once

#include <cleat/integer.hpp>
#include <cleat/queue.hpp>
#include <cleat/stream.hpp>
#include <cleat/team.hpp>

namespace cleat {

template <typename T>
using SumOf = std::conditional_t<std::is_floating_point_v<T>, double, Integer>;

namespace detail {

// `y` is null for a sum. Result is double or Integer.
template <typename Result>
Result exact_total(const Queue& queue, ElementType type, const Region& x, const Region* y);

template <typename Result>
Result exact_total(const Team& team, const Source& x, const Source* y, const StreamOptions& options);

} // namespace detail

template <detail::Number T>
SumOf<T> sum(const Queue& queue, const View<T>& values) {
    return detail::exact_total<SumOf<T>>(queue, detail::element_type_of<T>(), detail::region_of(values),
                                         nullptr);
}

template <detail::Number T>
SumOf<T> sum(const Team& team, const Stream<T>& values, const StreamOptions& options = {}) {
    return detail::exact_total<SumOf<T>>(team, detail::source_of(values), nullptr, options);
}

/// Throws if the two differ in size.
template <detail::Number T, detail::Number Same>
requires std::is_same_v<const T, const Same> SumOf<T> dot(const Queue& queue, const View<T>& x,
                                                          const View<Same>& y) {
    return detail::exact_total<SumOf<T>>(queue, detail::element_type_of<T>(), detail::region_of(x),
                                         &detail::region_of(y));
}

template <detail::Number T>
SumOf<T> dot(const Team& team, const Stream<T>& x, const Stream<T>& y, const StreamOptions& options = {}) {
    return detail::exact_total<SumOf<T>>(team, detail::source_of(x), &detail::source_of(y), options);
}

} // namespace cleat
