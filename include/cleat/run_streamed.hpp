// A user's element-wise kernel over arrays of any size.
#pragma once

#include <cleat/stream.hpp>
#include <cleat/team.hpp>

#include <initializer_list>

namespace cleat {

namespace detail {

class StreamedLaunch;

/// Where results go: `memory`, or else `write`.
struct Target {
    ValueType type;
    std::span<std::byte> memory;
    std::function<void(std::uint64_t first, std::span<const std::byte>)> write;
    bool in_place = false;
};

} // namespace detail

/// The elements that come back from a device. The kernel has to write every one.
template <detail::Storable T>
class Sink {
public:
    /// Memory with room for exactly as many elements as the streams have.
    explicit Sink(std::span<T> room)
        : target_{.type = detail::value_type_of<T>(), .memory = std::as_writable_bytes(room)} {}

    /// `write` takes the results from index `first` on; several threads call it, in any order.
    explicit Sink(std::function<void(std::uint64_t first, std::span<const T>)> write)
        : target_{.type = detail::value_type_of<T>()} {
        target_.write = [write = std::move(write)](std::uint64_t first, std::span<const std::byte> bytes) {
            write(first, detail::elements_in<const T>(bytes));
        };
    }

    /// Memory that the kernel both reads and changes.
    static Sink in_place(std::span<T> values) {
        Sink sink{values};
        sink.target_.in_place = true;
        return sink;
    }

private:
    friend class StreamedArgument;

    detail::Target target_;
};

template <typename Range>
Sink(Range&) -> Sink<std::remove_reference_t<decltype(*std::data(std::declval<Range&>()))>>;

/// An integer argument that differs from piece to piece.
enum class Piece {
    first, ///< the index, in the whole arrays, of the piece's element 0
    size,  ///< the number of its elements
};

/// One argument of run_streamed(): a Stream, a Sink, a Piece, a Local, or a value. Like the list that holds
/// it, it only refers to its object.
class StreamedArgument {
public:
    template <typename T>
    StreamedArgument(const Stream<T>& stream) : source_{&detail::source_of(stream)} {}

    template <typename T>
    StreamedArgument(const Sink<T>& sink) : target_{&sink.target_} {}

    StreamedArgument(Piece piece) : piece_{piece} {}

    template <typename T>
    StreamedArgument(const T& value) : fixed_{detail::argument_of(value)} {}

private:
    friend detail::StreamedLaunch;

    const detail::Source* source_ = nullptr;
    const detail::Target* target_ = nullptr;
    std::optional<Piece> piece_;
    detail::Argument fixed_;
};

/// Runs `kernel` with one work-item for each element of the streams and sinks, piece by piece, with upload,
/// compute and download overlapped. Within a piece, get_global_id(0) counts from 0.
void run_streamed(const Queue& queue, const Kernel& kernel, std::initializer_list<StreamedArgument> arguments,
                  const StreamOptions& options = {});

/// The same on several devices, with the kernel that `build` makes for each.
void run_streamed(const Team& team, const std::function<Kernel(const Queue&)>& build,
                  std::initializer_list<StreamedArgument> arguments, const StreamOptions& options = {});

} // namespace cleat
