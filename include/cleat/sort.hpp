// Stable sorts, in place. -0.0 equals 0.0, and NaNs come last in either direction. A sort needs as much
// device memory again as its arrays take, and up to an eighth more.
#pragma once

#include <cleat/detail/typed.hpp>

#include <optional>

namespace cleat {

struct SortOptions {
    bool descending = false;
};

namespace detail {
void sort(const Queue& queue, const TypedRegion& keys, const std::optional<TypedRegion>& values,
          const SortOptions& options);
} // namespace detail

template <detail::Wide Key>
requires detail::Writable<Key>
void sort(const Queue& queue, const View<Key>& keys, const SortOptions& options = {}) {
    detail::sort(queue, detail::typed(keys), std::nullopt, options);
}

/// Sorts `keys`, and moves each value along with its key.
template <detail::Wide Key, detail::Wide Value>
requires detail::Writable<Key> && detail::Writable<Value>
void sort_by_key(const Queue& queue, const View<Key>& keys, const View<Value>& values,
                 const SortOptions& options = {}) {
    detail::sort(queue, detail::typed(keys), detail::typed(values), options);
}

} // namespace cleat
