#pragma once

#include <cleat/detail/given.hpp>

namespace cleat {

namespace detail {
void histogram(const Queue& queue, const TypedRegion& input, const TypedRegion& counts, TypedValue lower,
               TypedValue upper);
} // namespace detail

/// Cuts the range from `lower` to `upper` into counts.size() equal bins, and sets each count to the number of
/// elements in its bin. A bin includes its lower edge, and the last one `upper` too. Elements outside the
/// range, and NaNs, are not counted. For integers, the bounds may be fractions or lie beyond the type.
template <detail::Arithmetic T>
void histogram(const Queue& queue, const View<T>& input, const View<std::uint64_t>& counts,
               detail::NumberFor<T> lower, detail::NumberFor<T> upper) {
    detail::histogram(queue, detail::typed(input), detail::typed(counts), lower, upper);
}

} // namespace cleat
