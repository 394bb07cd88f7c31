// Choosing elements by a condition on `x`, the element, and `i`, its index. Each function returns the number
// of those that meet it, and waits, or leaves that number in a DeviceValue.
#pragma once

#include <cleat/lazy.hpp>

namespace cleat {

namespace detail {
void copy_if(const Queue& queue, const TypedInput& input, const TypedRegion& output,
             const Expression& condition, const Destination& count);
void partition(const Queue& queue, const TypedInput& input, const TypedRegion& output,
               const Expression& condition, const Destination& count);
} // namespace detail

/// Copies the elements that meet the condition to the start of `output`, in their order. Throws if `output`
/// is too short for them.
template <detail::Writable T>
[[nodiscard]] std::uint64_t copy_if(const Queue& queue, const detail::Input<T>& input, const View<T>& output,
                                    const Expression& condition) {
    return detail::returned_by<std::uint64_t>([&](const detail::Destination& count) {
        detail::copy_if(queue, detail::input_of(input), detail::typed(output), condition, count);
    });
}

template <detail::Writable T>
void copy_if(const Queue& queue, const detail::Input<T>& input, const View<T>& output,
             const Expression& condition, const DeviceValue<std::uint64_t>& count) {
    detail::copy_if(queue, detail::input_of(input), detail::typed(output), condition,
                    detail::destination_of(count));
}

/// Copies all elements: first those that meet the condition, and then the others, both in their order.
template <detail::Writable T>
[[nodiscard]] std::uint64_t partition(const Queue& queue, const detail::Input<T>& input,
                                      const View<T>& output, const Expression& condition) {
    return detail::returned_by<std::uint64_t>([&](const detail::Destination& count) {
        detail::partition(queue, detail::input_of(input), detail::typed(output), condition, count);
    });
}

template <detail::Writable T>
void partition(const Queue& queue, const detail::Input<T>& input, const View<T>& output,
               const Expression& condition, const DeviceValue<std::uint64_t>& count) {
    detail::partition(queue, detail::input_of(input), detail::typed(output), condition,
                      detail::destination_of(count));
}

} // namespace cleat
