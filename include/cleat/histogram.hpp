#pragma once

#include <cleat/detail/given.hpp>
#include <cleat/lazy.hpp>

namespace cleat {

namespace detail {
void histogram(const Queue& queue, const TypedInput& input, const TypedRegion& counts, const AnyValue& lower,
               const AnyValue& upper);
} // namespace detail

/// Cuts the range from `lower` to `upper` into counts.size() equal bins, and sets each count to the number of
/// elements in its bin. A bin includes its lower edge, and the last one `upper` too. Elements outside the
/// range, and NaNs, are not counted. For integers, the bounds may be fractions or lie beyond the type.
template <typename T>
void histogram(const Queue& queue, const detail::Readable<T>& input, const View<std::uint64_t>& counts,
               detail::ValueFor<T> lower, detail::ValueFor<T> upper) {
    detail::histogram(queue, detail::input_of<detail::Need::number>(input), detail::typed(counts),
                      detail::any_value(lower), detail::any_value(upper));
}

} // namespace cleat
