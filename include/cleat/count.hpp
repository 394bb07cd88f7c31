// Asking which elements meet a condition on `x`, the element, and `i`, its index.
#pragma once

#include <cleat/lazy.hpp>

namespace cleat {

namespace detail {
/// Returns the number of all elements.
std::uint64_t count_if(const Queue& queue, std::string_view algorithm, const TypedInput& input,
                       const Expression& condition, const Destination& count);
} // namespace detail

template <typename T>
[[nodiscard]] std::uint64_t count_if(const Queue& queue, const detail::Readable<T>& input,
                                     const Expression& condition) {
    return detail::returned_by<std::uint64_t>([&](const detail::Destination& count) {
        detail::count_if(queue, "count_if", detail::input_of(input), condition, count);
    });
}

template <typename T>
void count_if(const Queue& queue, const detail::Readable<T>& input, const Expression& condition,
              const DeviceValue<std::uint64_t>& count) {
    detail::count_if(queue, "count_if", detail::input_of(input), condition, detail::destination_of(count));
}

/// False for no elements.
template <typename T>
[[nodiscard]] bool any_of(const Queue& queue, const detail::Readable<T>& input, const Expression& condition) {
    return 0 != detail::returned_by<std::uint64_t>([&](const detail::Destination& count) {
               detail::count_if(queue, "any_of", detail::input_of(input), condition, count);
           });
}

/// True for no elements.
template <typename T>
[[nodiscard]] bool all_of(const Queue& queue, const detail::Readable<T>& input, const Expression& condition) {
    std::uint64_t all = 0;
    const std::uint64_t met = detail::returned_by<std::uint64_t>([&](const detail::Destination& count) {
        all = detail::count_if(queue, "all_of", detail::input_of(input), condition, count);
    });
    return met == all;
}

} // namespace cleat
