// Algorithms that turn an array into one value, and wait for it.
#pragma once

#include <cleat/detail/given.hpp>

#include <string_view>

namespace cleat {

namespace detail {

enum class Extreme { lowest, highest };

struct Found {
    std::uint64_t index;
    TypedValue value;
};

TypedValue reduce(const Queue& queue, const TypedRegion& input, TypedValue initial,
                  std::string_view operation);
Found find_extreme(const Queue& queue, const TypedRegion& input, Extreme extreme);

} // namespace detail

/// Combines `initial` and the elements, in their order. `operation` is an OpenCL C expression of `a` and `b`,
/// such as "a * b". It has to be associative, and need not be commutative.
template <detail::Wide T>
[[nodiscard]] std::remove_const_t<T> reduce(const Queue& queue, const View<T>& input,
                                            detail::NumberFor<T> initial, std::string_view operation) {
    return detail::reduce(queue, detail::typed(input), initial, operation)
        .template as<std::remove_const_t<T>>();
}

/// The index of the first lowest element, or of the first NaN if there is one. Throws if `input` is empty.
template <detail::Arithmetic T>
[[nodiscard]] std::uint64_t argmin(const Queue& queue, const View<T>& input) {
    return detail::find_extreme(queue, detail::typed(input), detail::Extreme::lowest).index;
}

/// The index of the first highest element, or of the first NaN if there is one. Throws if `input` is empty.
template <detail::Arithmetic T>
[[nodiscard]] std::uint64_t argmax(const Queue& queue, const View<T>& input) {
    return detail::find_extreme(queue, detail::typed(input), detail::Extreme::highest).index;
}

/// The element at argmin().
template <detail::Arithmetic T>
[[nodiscard]] std::remove_const_t<T> minimum(const Queue& queue, const View<T>& input) {
    return detail::find_extreme(queue, detail::typed(input), detail::Extreme::lowest)
        .value.template as<std::remove_const_t<T>>();
}

/// The element at argmax().
template <detail::Arithmetic T>
[[nodiscard]] std::remove_const_t<T> maximum(const Queue& queue, const View<T>& input) {
    return detail::find_extreme(queue, detail::typed(input), detail::Extreme::highest)
        .value.template as<std::remove_const_t<T>>();
}

} // namespace cleat
