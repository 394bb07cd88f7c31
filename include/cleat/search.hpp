// Finding many keys in an array that is in the order of sort() with the same options. The type of `places`
// has to hold that array's size.
#pragma once

#include <cleat/sort.hpp>

namespace cleat {

namespace detail {
enum class Bound { lower, upper };

void search(const Queue& queue, Bound bound, const TypedInput& sorted, const TypedInput& keys,
            const TypedRegion& places, const SortOptions& options);
} // namespace detail

/// Sets places[i] to the number of sorted elements that come before keys[i].
template <typename Key, detail::Writable Index>
void lower_bound(const Queue& queue, const detail::Readable<Key>& sorted, const detail::Input<Key>& keys,
                 const View<Index>& places, const SortOptions& options = {}) {
    detail::search(queue, detail::Bound::lower, detail::input_of<detail::Need::number>(sorted),
                   detail::input_of<detail::Need::number>(keys), detail::typed<detail::Need::integer>(places),
                   options);
}

/// Sets places[i] to the number of sorted elements that come before keys[i] or equal it.
template <typename Key, detail::Writable Index>
void upper_bound(const Queue& queue, const detail::Readable<Key>& sorted, const detail::Input<Key>& keys,
                 const View<Index>& places, const SortOptions& options = {}) {
    detail::search(queue, detail::Bound::upper, detail::input_of<detail::Need::number>(sorted),
                   detail::input_of<detail::Need::number>(keys), detail::typed<detail::Need::integer>(places),
                   options);
}

} // namespace cleat
