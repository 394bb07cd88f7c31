// Algorithms that compute each element on its own.
#pragma once

#include <cleat/detail/given.hpp>
#include <cleat/lazy.hpp>

#include <initializer_list>

namespace cleat {

namespace detail {
void fill(const Queue& queue, const TypedRegion& output, const AnyValue& value);
void iota(const Queue& queue, const TypedRegion& output, const AnyValue& first);
void assign(const Queue& queue, const TypedRegion& output, const TypedInput& input);
void transform(const Queue& queue, std::initializer_list<TypedInput> inputs, const TypedRegion& output,
               const Expression& expression);
} // namespace detail

/// Sets every element to `value`. Throws if T cannot hold it; a floating-point T rounds it.
template <detail::Writable T>
void fill(const Queue& queue, const View<T>& output, detail::ValueFor<T> value) {
    detail::fill(queue, detail::typed(output), detail::any_value(value));
}

/// Sets element i to first + i. Throws if an integer type cannot hold them all.
template <detail::Writable T>
void iota(const Queue& queue, const View<T>& output, detail::ValueFor<T> first = {}) {
    detail::iota(queue, detail::typed<detail::Need::number>(output), detail::any_value(first));
}

/// Sets output[i] to input[i]. A Lazy may read the output at `[i]`.
template <detail::Writable T>
void assign(const Queue& queue, const View<T>& output, const detail::Input<T>& input) {
    detail::assign(queue, detail::typed(output), detail::input_of(input));
}

/// Sets output[i] to an expression of `x`, which is input[i], and `i`. The output may be the input.
template <typename X, detail::Writable T>
void transform(const Queue& queue, const detail::Readable<X>& input, const View<T>& output,
               const Expression& expression) {
    detail::transform(queue, {detail::input_of(input)}, detail::typed(output), expression);
}

/// Sets output[i] to an expression of `x`, `y` and `i`. The output may be either input.
template <typename X, typename Y, detail::Writable T>
void transform(const Queue& queue, const detail::Readable<X>& x, const detail::Readable<Y>& y,
               const View<T>& output, const Expression& expression) {
    detail::transform(queue, {detail::input_of(x), detail::input_of(y)}, detail::typed(output), expression);
}

} // namespace cleat
