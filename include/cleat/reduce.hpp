// Algorithms that turn an array into one value. Each returns it, and waits, or leaves it in a DeviceValue.
#pragma once

#include <cleat/detail/given.hpp>
#include <cleat/lazy.hpp>

namespace cleat {

namespace detail {

enum class Extreme { lowest, highest };
enum class Wanted { element, index };

void reduce(const Queue& queue, const TypedInput& input, const AnyValue& initial, const Expression& operation,
            const Destination& result);
void find_extreme(const Queue& queue, const TypedInput& input, Extreme extreme, Wanted wanted,
                  const Destination& result);

template <typename Result, typename T>
std::remove_const_t<Result> extreme_of(const Queue& queue, const Readable<T>& input, Extreme extreme,
                                       Wanted wanted) {
    return returned_by<Result>([&](const Destination& result) {
        find_extreme(queue, input_of<Need::number>(input), extreme, wanted, result);
    });
}

template <typename Result, typename T>
void extreme_of(const Queue& queue, const Readable<T>& input, Extreme extreme, Wanted wanted,
                const DeviceValue<Result>& result) {
    find_extreme(queue, input_of<Need::number>(input), extreme, wanted, destination_of(result));
}

} // namespace detail

/// Combines `initial` and the elements, in their order. `operation` is an OpenCL C expression of `a` and `b`,
/// such as "a * b". It has to be associative, and need not be commutative.
template <typename T>
[[nodiscard]] std::remove_const_t<T> reduce(const Queue& queue, const detail::Readable<T>& input,
                                            detail::ValueFor<T> initial, const Expression& operation) {
    return detail::returned_by<T>([&](const detail::Destination& result) {
        detail::reduce(queue, detail::input_of(input), detail::any_value(initial), operation, result);
    });
}

template <typename T>
void reduce(const Queue& queue, const detail::Readable<T>& input, detail::ValueFor<T> initial,
            const Expression& operation, const DeviceValue<T>& result) {
    detail::reduce(queue, detail::input_of(input), detail::any_value(initial), operation,
                   detail::destination_of(result));
}

/// The index of the first lowest element, or of the first NaN if there is one. Throws if `input` is empty.
template <typename T>
[[nodiscard]] std::uint64_t argmin(const Queue& queue, const detail::Readable<T>& input) {
    return detail::extreme_of<std::uint64_t>(queue, input, detail::Extreme::lowest, detail::Wanted::index);
}

template <typename T>
void argmin(const Queue& queue, const detail::Readable<T>& input, const DeviceValue<std::uint64_t>& result) {
    detail::extreme_of(queue, input, detail::Extreme::lowest, detail::Wanted::index, result);
}

/// The index of the first highest element, or of the first NaN if there is one. Throws if `input` is empty.
template <typename T>
[[nodiscard]] std::uint64_t argmax(const Queue& queue, const detail::Readable<T>& input) {
    return detail::extreme_of<std::uint64_t>(queue, input, detail::Extreme::highest, detail::Wanted::index);
}

template <typename T>
void argmax(const Queue& queue, const detail::Readable<T>& input, const DeviceValue<std::uint64_t>& result) {
    detail::extreme_of(queue, input, detail::Extreme::highest, detail::Wanted::index, result);
}

/// The element at argmin().
template <typename T>
[[nodiscard]] std::remove_const_t<T> minimum(const Queue& queue, const detail::Readable<T>& input) {
    return detail::extreme_of<T>(queue, input, detail::Extreme::lowest, detail::Wanted::element);
}

template <typename T>
void minimum(const Queue& queue, const detail::Readable<T>& input, const DeviceValue<T>& result) {
    detail::extreme_of(queue, input, detail::Extreme::lowest, detail::Wanted::element, result);
}

/// The element at argmax().
template <typename T>
[[nodiscard]] std::remove_const_t<T> maximum(const Queue& queue, const detail::Readable<T>& input) {
    return detail::extreme_of<T>(queue, input, detail::Extreme::highest, detail::Wanted::element);
}

template <typename T>
void maximum(const Queue& queue, const detail::Readable<T>& input, const DeviceValue<T>& result) {
    detail::extreme_of(queue, input, detail::Extreme::highest, detail::Wanted::element, result);
}

} // namespace cleat
