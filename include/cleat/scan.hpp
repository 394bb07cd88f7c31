// Running totals. `operation` is an OpenCL C expression of `a` and `b`, such as "max(a, b)". It has to be
// associative, and need not be commutative. The output may be the input.
#pragma once

#include <cleat/detail/given.hpp>
#include <cleat/lazy.hpp>

#include <optional>

namespace cleat {

namespace detail {
/// Exclusive if there is an initial value.
void scan(const Queue& queue, const TypedInput& input, const TypedRegion& output,
          const std::optional<AnyValue>& initial, const Expression& operation);
} // namespace detail

/// Sets output[i] to the total of the elements up to and including input[i].
template <detail::Writable T>
void inclusive_scan(const Queue& queue, const detail::Input<T>& input, const View<T>& output,
                    const Expression& operation = "a + b") {
    detail::scan(queue, detail::input_of(input), detail::typed(output), std::nullopt, operation);
}

/// Sets output[i] to the total of `initial` and the elements before input[i].
template <detail::Writable T>
void exclusive_scan(const Queue& queue, const detail::Input<T>& input, const View<T>& output,
                    detail::ValueFor<T> initial, const Expression& operation = "a + b") {
    detail::scan(queue, detail::input_of(input), detail::typed(output), detail::any_value(initial),
                 operation);
}

} // namespace cleat
