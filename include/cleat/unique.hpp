// Stretches of neighbouring equal keys, which are equal as in sort(). Each function returns their number, and
// waits, or leaves it in a DeviceValue. It throws if the outputs are too short for them.
#pragma once

#include <cleat/lazy.hpp>

namespace cleat {

namespace detail {
void unique(const Queue& queue, const TypedInput& keys, const TypedRegion& unique_keys,
            const Destination& count);
void run_lengths(const Queue& queue, const TypedInput& keys, const TypedRegion& unique_keys,
                 const TypedRegion& lengths, const Destination& count);
} // namespace detail

/// Writes the first key of each stretch.
template <detail::Writable Key>
[[nodiscard]] std::uint64_t unique(const Queue& queue, const detail::Input<Key>& keys,
                                   const View<Key>& unique_keys) {
    return detail::returned_by<std::uint64_t>([&](const detail::Destination& count) {
        detail::unique(queue, detail::input_of<detail::Need::number>(keys),
                       detail::typed<detail::Need::number>(unique_keys), count);
    });
}

template <detail::Writable Key>
void unique(const Queue& queue, const detail::Input<Key>& keys, const View<Key>& unique_keys,
            const DeviceValue<std::uint64_t>& count) {
    detail::unique(queue, detail::input_of<detail::Need::number>(keys),
                   detail::typed<detail::Need::number>(unique_keys), detail::destination_of(count));
}

/// Writes the first key and the length of each stretch. Length has to hold the number of keys.
template <detail::Writable Key, detail::Writable Length>
[[nodiscard]] std::uint64_t run_lengths(const Queue& queue, const detail::Input<Key>& keys,
                                        const View<Key>& unique_keys, const View<Length>& lengths) {
    return detail::returned_by<std::uint64_t>([&](const detail::Destination& count) {
        detail::run_lengths(queue, detail::input_of<detail::Need::number>(keys),
                            detail::typed<detail::Need::number>(unique_keys),
                            detail::typed<detail::Need::integer>(lengths), count);
    });
}

template <detail::Writable Key, detail::Writable Length>
void run_lengths(const Queue& queue, const detail::Input<Key>& keys, const View<Key>& unique_keys,
                 const View<Length>& lengths, const DeviceValue<std::uint64_t>& count) {
    detail::run_lengths(queue, detail::input_of<detail::Need::number>(keys),
                        detail::typed<detail::Need::number>(unique_keys),
                        detail::typed<detail::Need::integer>(lengths), detail::destination_of(count));
}

} // namespace cleat
