#pragma once

#include <cleat/lazy.hpp>

namespace cleat {

namespace detail {
void reduce_by_key(const Queue& queue, const TypedInput& keys, const TypedInput& values,
                   const TypedRegion& unique_keys, const TypedRegion& totals, const Expression& operation,
                   const Destination& count);
} // namespace detail

/// For each stretch of neighbouring equal keys, writes its first key and the total of its values. Keys are
/// equal as in sort(), and `operation` is as in reduce(). Waits, and returns the number of stretches. Throws
/// if the outputs are too short for them.
template <detail::Writable Key, detail::Writable Value>
[[nodiscard]] std::uint64_t reduce_by_key(const Queue& queue, const detail::Input<Key>& keys,
                                          const detail::Input<Value>& values, const View<Key>& unique_keys,
                                          const View<Value>& totals, const Expression& operation = "a + b") {
    return detail::returned_by<std::uint64_t>([&](const detail::Destination& count) {
        detail::reduce_by_key(queue, detail::input_of<detail::Need::number>(keys), detail::input_of(values),
                              detail::typed<detail::Need::number>(unique_keys), detail::typed(totals),
                              operation, count);
    });
}

/// Leaves the number of stretches in `count`, and does not wait.
template <detail::Writable Key, detail::Writable Value>
void reduce_by_key(const Queue& queue, const detail::Input<Key>& keys, const detail::Input<Value>& values,
                   const View<Key>& unique_keys, const View<Value>& totals, const Expression& operation,
                   const DeviceValue<std::uint64_t>& count) {
    detail::reduce_by_key(queue, detail::input_of<detail::Need::number>(keys), detail::input_of(values),
                          detail::typed<detail::Need::number>(unique_keys), detail::typed(totals), operation,
                          detail::destination_of(count));
}

} // namespace cleat
