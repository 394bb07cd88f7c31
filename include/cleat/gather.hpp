// Moving elements by their indexes. An index outside its array makes no access, and the queue's next wait
// throws.
#pragma once

#include <cleat/lazy.hpp>

namespace cleat {

namespace detail {
void gather(const Queue& queue, const TypedInput& source, const TypedInput& indexes,
            const TypedRegion& output);
void scatter(const Queue& queue, const TypedInput& input, const TypedInput& indexes,
             const TypedRegion& output);
} // namespace detail

/// Sets output[i] to source[indexes[i]].
template <detail::Writable T, typename Index>
void gather(const Queue& queue, const detail::Input<T>& source, const detail::Readable<Index>& indexes,
            const View<T>& output) {
    detail::gather(queue, detail::input_of(source), detail::input_of<detail::Need::integer>(indexes),
                   detail::typed(output));
}

/// Sets output[indexes[i]] to input[i], and leaves the other elements. No index may occur twice.
template <detail::Writable T, typename Index>
void scatter(const Queue& queue, const detail::Input<T>& input, const detail::Readable<Index>& indexes,
             const View<T>& output) {
    detail::scatter(queue, detail::input_of(input), detail::input_of<detail::Need::integer>(indexes),
                    detail::typed(output));
}

} // namespace cleat
