// Reducing, scanning and sorting the segments of an array, each on its own. Segment s has the elements from
// offsets[s] up to offsets[s + 1], and may be empty. The offsets start at 0, never fall, and end at the
// number of elements; otherwise the queue's next wait throws.
#pragma once

#include <cleat/detail/given.hpp>
#include <cleat/sort.hpp>

namespace cleat {

namespace detail {

enum class SegmentTotals { reduced, inclusive, exclusive };

void total_segments(const Queue& queue, SegmentTotals totals, const TypedInput& input,
                    const TypedInput& offsets, const TypedRegion& output,
                    const std::optional<AnyValue>& initial, const Expression& operation);
void sort_segments(const Queue& queue, const TypedRegion& keys, const std::optional<TypedRegion>& values,
                   const TypedInput& offsets, const SortOptions& options);

} // namespace detail

/// Sets totals[s] to what reduce() gives for segment s.
template <detail::Writable T, typename Offset>
void reduce_segments(const Queue& queue, const detail::Input<T>& input,
                     const detail::Readable<Offset>& offsets, const View<T>& totals,
                     detail::ValueFor<T> initial, const Expression& operation = "a + b") {
    detail::total_segments(queue, detail::SegmentTotals::reduced, detail::input_of(input),
                           detail::input_of<detail::Need::integer>(offsets), detail::typed(totals),
                           detail::any_value(initial), operation);
}

template <detail::Writable T, typename Offset>
void inclusive_scan_segments(const Queue& queue, const detail::Input<T>& input,
                             const detail::Readable<Offset>& offsets, const View<T>& output,
                             const Expression& operation = "a + b") {
    detail::total_segments(queue, detail::SegmentTotals::inclusive, detail::input_of(input),
                           detail::input_of<detail::Need::integer>(offsets), detail::typed(output),
                           std::nullopt, operation);
}

template <detail::Writable T, typename Offset>
void exclusive_scan_segments(const Queue& queue, const detail::Input<T>& input,
                             const detail::Readable<Offset>& offsets, const View<T>& output,
                             detail::ValueFor<T> initial, const Expression& operation = "a + b") {
    detail::total_segments(queue, detail::SegmentTotals::exclusive, detail::input_of(input),
                           detail::input_of<detail::Need::integer>(offsets), detail::typed(output),
                           detail::any_value(initial), operation);
}

/// Waits once, to learn how long the longest segment is. Wrong offsets leave the keys as they were.
template <detail::Writable Key, typename Offset>
void sort_segments(const Queue& queue, const View<Key>& keys, const detail::Readable<Offset>& offsets,
                   const SortOptions& options = {}) {
    detail::sort_segments(queue, detail::typed<detail::Need::number>(keys), std::nullopt,
                          detail::input_of<detail::Need::integer>(offsets), options);
}

template <detail::Writable Key, detail::Writable Value, typename Offset>
void sort_segments_by_key(const Queue& queue, const View<Key>& keys, const View<Value>& values,
                          const detail::Readable<Offset>& offsets, const SortOptions& options = {}) {
    detail::sort_segments(queue, detail::typed<detail::Need::number>(keys), detail::typed(values),
                          detail::input_of<detail::Need::integer>(offsets), options);
}

} // namespace cleat
