// Arrays on the host that pass through a device in pieces, so that they may be larger than it, or than RAM.
#pragma once

#include <cleat/detail/argument.hpp>
#include <cleat/progress.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace cleat {

template <detail::Storable T>
class Stream;

namespace detail {

/// Where a stream's elements come from: `memory`, `read`, or both.
struct Source {
    ValueType type;
    bool swapped = false;               ///< the elements are not in the host's byte order
    std::optional<std::uint64_t> count; ///< none if it is known only at the end
    std::span<const std::byte> memory;
    /// Fills the span with elements from `first` on, and returns their number: fewer only at the end.
    std::function<std::size_t(std::uint64_t first, std::span<std::byte>)> read;
    bool in_order = false;                       ///< `read` has to be called for one piece after the other
    std::shared_ptr<const void> owner = nullptr; ///< of `memory`, unless that is the caller's
};

/// A container that is about to end, such as a function's result.
template <typename Range, typename T>
concept TemporaryRangeOf = std::is_class_v<Range> && std::is_convertible_v<Range&, std::span<const T>> &&
    std::is_constructible_v<Range, Range>;

template <typename T>
const Source& source_of(const Stream<T>& stream) {
    return stream.source_;
}

template <typename T, typename Byte>
std::span<T> elements_in(std::span<Byte> bytes) {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

} // namespace detail

/// The elements that go to a device. Reading, upload and compute overlap, in a fixed amount of memory.
template <detail::Storable T>
class Stream {
public:
    /// Elements in memory, or in a mapped file. They have to outlive the stream's use.
    explicit Stream(std::span<const T> values)
        : source_{
              .type = detail::value_type_of<T>(), .count = values.size(), .memory = std::as_bytes(values)} {}

    /// The elements of a temporary container, which the stream and its copies keep alive.
    template <detail::TemporaryRangeOf<T> Range>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a Stream is not a range
    explicit Stream(Range&& values) {
        auto kept = std::make_shared<Range>(std::forward<Range>(values));
        source_ = Stream{std::span<const T>(*kept)}.source_;
        source_.owner = std::move(kept);
    }

    /// `count` elements. `read` fills a span from index `first` on; several threads call it, in any order.
    Stream(std::uint64_t count, std::function<void(std::uint64_t first, std::span<T>)> read)
        : source_{.type = detail::value_type_of<T>(), .count = count} {
        source_.read = [read = std::move(read)](std::uint64_t first, std::span<std::byte> bytes) {
            read(first, detail::elements_in<T>(bytes));
            return bytes.size() / sizeof(T);
        };
    }

    /// Elements of unknown number. `next` puts the next ones into a span and returns how many: 0 at the end.
    explicit Stream(std::function<std::size_t(std::span<T>)> next)
        : source_{.type = detail::value_type_of<T>(), .in_order = true} {
        source_.read = [next = std::move(next)](std::uint64_t, std::span<std::byte> bytes) {
            const std::span<T> room = detail::elements_in<T>(bytes);
            std::size_t filled = 0;
            for (std::size_t got = 1; got != 0 && filled < room.size(); filled += got) {
                got = next(room.subspan(filled));
            }
            return filled;
        };
    }

private:
    template <typename Element>
    friend const detail::Source& detail::source_of(const Stream<Element>& stream);

    detail::Source source_;
};

template <typename Range>
Stream(const Range&) -> Stream<std::remove_cvref_t<decltype(*std::data(std::declval<const Range&>()))>>;

struct StreamOptions {
    /// Is told the elements done.
    Progress progress;
};

} // namespace cleat
