// Running totals. `operation` is an OpenCL C expression of `a` and `b`, such as "max(a, b)". It has to be
// associative, and need not be commutative. The output may be the input.
#pragma once

#include <cleat/detail/given.hpp>

#include <optional>
#include <string_view>

namespace cleat {

namespace detail {
/// Exclusive if there is an initial value.
void scan(const Queue& queue, const TypedRegion& input, const TypedRegion& output,
          std::optional<TypedValue> initial, std::string_view operation);
} // namespace detail

/// Sets output[i] to the total of the elements up to and including input[i].
template <detail::Wide T>
requires detail::Writable<T>
void inclusive_scan(const Queue& queue, const detail::Input<T>& input, const View<T>& output,
                    std::string_view operation = "a + b") {
    detail::scan(queue, detail::typed(input), detail::typed(output), std::nullopt, operation);
}

/// Sets output[i] to the total of `initial` and the elements before input[i].
template <detail::Wide T>
requires detail::Writable<T>
void exclusive_scan(const Queue& queue, const detail::Input<T>& input, const View<T>& output,
                    detail::NumberFor<T> initial, std::string_view operation = "a + b") {
    detail::scan(queue, detail::typed(input), detail::typed(output), detail::TypedValue(initial), operation);
}

} // namespace cleat
