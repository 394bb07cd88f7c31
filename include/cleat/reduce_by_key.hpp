#pragma once

#include <cleat/detail/typed.hpp>

#include <string_view>

namespace cleat {

namespace detail {
std::uint64_t reduce_by_key(const Queue& queue, const TypedRegion& keys, const TypedRegion& values,
                            const TypedRegion& unique_keys, const TypedRegion& totals,
                            std::string_view operation);
} // namespace detail

/// For each stretch of neighbouring equal keys, writes its first key and the total of its values. Keys are
/// equal as in sort(), and `operation` is as in reduce(). Waits, and returns the number of stretches. Throws
/// if the outputs are too short for them.
template <detail::Wide Key, detail::Wide Value>
requires detail::Writable<Key> && detail::Writable<Value>
[[nodiscard]] std::uint64_t reduce_by_key(const Queue& queue, const detail::Input<Key>& keys,
                                          const detail::Input<Value>& values, const View<Key>& unique_keys,
                                          const View<Value>& totals, std::string_view operation = "a + b") {
    return detail::reduce_by_key(queue, detail::typed(keys), detail::typed(values),
                                 detail::typed(unique_keys), detail::typed(totals), operation);
}

} // namespace cleat
