// Stable sorts, in place. -0.0 equals 0.0, and NaNs come last in either direction. A sort needs as much
// device memory again as its arrays take, and somewhat more.
#pragma once

#include <cleat/lazy.hpp>

#include <optional>

namespace cleat {

struct SortOptions {
    bool descending = false;
};

namespace detail {
void sort(const Queue& queue, const TypedInput& keys, const std::optional<TypedRegion>& values,
          const SortOptions& options);
void sort_by(const Queue& queue, const TypedRegion& records, const ValueType& key_type, const Expression& key,
             const SortOptions& options);
} // namespace detail

template <detail::Writable Key>
void sort(const Queue& queue, const View<Key>& keys, const SortOptions& options = {}) {
    detail::sort(queue, detail::typed<detail::Need::number>(keys), std::nullopt, options);
}

/// Sorts `keys`, and moves each value along with its key.
template <detail::Writable Key, detail::Writable Value>
void sort_by_key(const Queue& queue, const View<Key>& keys, const View<Value>& values,
                 const SortOptions& options = {}) {
    detail::sort(queue, detail::typed<detail::Need::number>(keys), detail::typed(values), options);
}

/// Moves the values alone. All keys are computed first, so they may read the values.
template <typename Key, detail::Writable Value>
void sort_by_key(const Queue& queue, const Lazy<Key>& keys, const View<Value>& values,
                 const SortOptions& options = {}) {
    detail::sort(queue, detail::input_of<detail::Need::number>(keys), detail::typed(values), options);
}

/// Sorts records by an expression of `x`, the record, as in sort_by<float>(queue, people, "x.height").
template <typename Key, detail::Writable Record>
void sort_by(const Queue& queue, const View<Record>& records, const Expression& key,
             const SortOptions& options = {}) {
    detail::sort_by(queue, detail::typed(records), detail::element_of<Key, detail::Need::number>, key,
                    options);
}

} // namespace cleat
