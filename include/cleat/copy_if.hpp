#pragma once

#include <cleat/expression.hpp>

namespace cleat {

namespace detail {
std::uint64_t copy_if(const Queue& queue, const TypedRegion& input, const TypedRegion& output,
                      const Expression& condition);
} // namespace detail

/// Copies the elements that meet a condition on `x`, the element, and `i`, its index, to the start of
/// `output`, in their order. Waits, and returns their number. Throws if `output` is too short for them.
template <detail::Wide T>
requires detail::Writable<T>
[[nodiscard]] std::uint64_t copy_if(const Queue& queue, const detail::Input<T>& input, const View<T>& output,
                                    const Expression& condition) {
    return detail::copy_if(queue, detail::typed(input), detail::typed(output), condition);
}

} // namespace cleat
