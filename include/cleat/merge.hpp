// Merging two arrays that are in the order of sort() with the same options. Of equal keys, those of the first
// array come first. If an array is out of order, the queue's next wait throws.
#pragma once

#include <cleat/sort.hpp>

namespace cleat {

namespace detail {

/// Two inputs, and where they go.
struct Merged {
    TypedInput first;
    TypedInput second;
    TypedRegion output;
};

template <Need Needed, typename T>
Merged merged(const Input<T>& first, const Input<T>& second, const View<T>& output) {
    return {input_of<Needed>(first), input_of<Needed>(second), typed<Needed>(output)};
}

void merge(const Queue& queue, const Merged& keys, const std::optional<Merged>& values,
           const SortOptions& options);

} // namespace detail

template <detail::Writable Key>
void merge(const Queue& queue, const detail::Input<Key>& first, const detail::Input<Key>& second,
           const View<Key>& output, const SortOptions& options = {}) {
    detail::merge(queue, detail::merged<detail::Need::number>(first, second, output), std::nullopt, options);
}

/// Moves each value along with its key.
template <detail::Writable Key, detail::Writable Value>
void merge_by_key(const Queue& queue, const detail::Input<Key>& first_keys,
                  const detail::Input<Value>& first_values, const detail::Input<Key>& second_keys,
                  const detail::Input<Value>& second_values, const View<Key>& keys, const View<Value>& values,
                  const SortOptions& options = {}) {
    detail::merge(queue, detail::merged<detail::Need::number>(first_keys, second_keys, keys),
                  detail::merged<detail::Need::any>(first_values, second_values, values), options);
}

} // namespace cleat
