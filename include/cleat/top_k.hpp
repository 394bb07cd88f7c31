// What a sort would put in some places, found without sorting or changing the input.
#pragma once

#include <cleat/sort.hpp>

namespace cleat {

struct TopOptions {
    /// Takes the lowest elements, where it would take the highest.
    bool lowest = false;
};

namespace detail {
void nth_element(const Queue& queue, const TypedInput& input, std::uint64_t n, const SortOptions& options,
                 const Destination& result);
void top_k(const Queue& queue, const TypedInput& input, const TypedRegion& output,
           const std::optional<TypedRegion>& indexes, const TopOptions& options);
} // namespace detail

/// The value that sort() would put at index `n`. Waits. Throws if there is no such index.
template <typename T>
[[nodiscard]] T nth_element(const Queue& queue, const detail::Readable<T>& input, detail::Count n,
                            const SortOptions& options = {}) {
    return detail::returned_by<T>([&](const detail::Destination& result) {
        detail::nth_element(queue, detail::input_of<detail::Need::number>(input), n, options, result);
    });
}

template <typename T>
void nth_element(const Queue& queue, const detail::Readable<T>& input, detail::Count n,
                 const DeviceValue<T>& result, const SortOptions& options = {}) {
    detail::nth_element(queue, detail::input_of<detail::Need::number>(input), n, options,
                        detail::destination_of(result));
}

/// Fills `output` with the highest elements, the highest first. Of equal ones, the earlier come first, and
/// NaNs come last. Throws if `output` is longer than `input`.
template <detail::Writable T>
void top_k(const Queue& queue, const detail::Input<T>& input, const View<T>& output,
           const TopOptions& options = {}) {
    detail::top_k(queue, detail::input_of<detail::Need::number>(input),
                  detail::typed<detail::Need::number>(output), std::nullopt, options);
}

/// Also writes where in `input` each of them is.
template <detail::Writable T, detail::Writable Index>
void top_k(const Queue& queue, const detail::Input<T>& input, const View<T>& output,
           const View<Index>& indexes, const TopOptions& options = {}) {
    detail::top_k(queue, detail::input_of<detail::Need::number>(input),
                  detail::typed<detail::Need::number>(output), detail::typed<detail::Need::integer>(indexes),
                  options);
}

} // namespace cleat
