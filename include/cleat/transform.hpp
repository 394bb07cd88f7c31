// Algorithms that compute each element on its own. They also take 8-bit and 16-bit integers.
#pragma once

#include <cleat/detail/given.hpp>
#include <cleat/expression.hpp>

#include <initializer_list>

namespace cleat {

namespace detail {
void fill(const Queue& queue, const TypedRegion& output, TypedValue value);
void iota(const Queue& queue, const TypedRegion& output, TypedValue first);
void transform(const Queue& queue, std::initializer_list<TypedRegion> inputs, const TypedRegion& output,
               const Expression& expression);
} // namespace detail

/// Sets every element to `value`. Throws if T cannot hold it; a floating-point T rounds it.
template <detail::Arithmetic T>
requires detail::Writable<T>
void fill(const Queue& queue, const View<T>& output, detail::NumberFor<T> value) {
    detail::fill(queue, detail::typed(output), value);
}

/// Sets element i to first + i. Throws if an integer type cannot hold them all.
template <detail::Arithmetic T>
requires detail::Writable<T>
void iota(const Queue& queue, const View<T>& output, detail::NumberFor<T> first = {}) {
    detail::iota(queue, detail::typed(output), first);
}

/// Sets output[i] to an expression of `x`, which is input[i], and `i`. The output may be the input.
template <detail::Arithmetic X, detail::Arithmetic T>
requires detail::Writable<T>
void transform(const Queue& queue, const View<X>& input, const View<T>& output,
               const Expression& expression) {
    detail::transform(queue, {detail::typed(input)}, detail::typed(output), expression);
}

/// Sets output[i] to an expression of `x`, `y` and `i`. The output may be either input.
template <detail::Arithmetic X, detail::Arithmetic Y, detail::Arithmetic T>
requires detail::Writable<T>
void transform(const Queue& queue, const View<X>& x, const View<Y>& y, const View<T>& output,
               const Expression& expression) {
    detail::transform(queue, {detail::typed(x), detail::typed(y)}, detail::typed(output), expression);
}

} // namespace cleat
