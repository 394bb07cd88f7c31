#pragma once

#include <cleat/argument_list.hpp>
#include <cleat/buffer.hpp>
#include <cleat/context.hpp>
#include <cleat/detail/argument.hpp>
#include <cleat/event.hpp>
#include <cleat/grid.hpp>
#include <cleat/host_access.hpp>
#include <cleat/image.hpp>
#include <cleat/program.hpp>
#include <cleat/progress.hpp>

#include <chrono>
#include <optional>
#include <span>
#include <vector>

namespace cleat {

namespace detail {

class QueueState;

template <typename Range>
using ElementOf = std::remove_cvref_t<decltype(*std::data(std::declval<Range&>()))>;

} // namespace detail

struct QueueOptions {
    /// Lets events tell their duration.
    bool timing = false;
    /// Whether run() and submit() cut launches that may be long into pieces, so that a display's watchdog
    /// does not stop them. The default is DeviceInfo::has_watchdog.
    std::optional<bool> slice_long_launches = std::nullopt;
};

/// How Queue::run_sliced() cuts a launch.
struct Slicing {
    /// The time that one piece should stay under.
    std::chrono::nanoseconds budget = std::chrono::milliseconds{200};
    /// Is told the work-items done.
    Progress progress;
};

/// Runs commands on one device, in order. It bounds the work in flight by waiting when too much is
/// pending, and waits for the rest when its last copy ends. Several threads may use it at once.
class Queue {
public:
    /// A queue in a new context.
    explicit Queue(const Device& device, const QueueOptions& options = {});
    explicit Queue(const Context& context, const QueueOptions& options = {});

    /// Shares an existing in-order queue. The caller keeps its own reference.
    explicit Queue(cl_command_queue native);

    const Context& context() const;
    const Device& device() const { return context().device(); }
    cl_command_queue native() const;

    /// Starts a kernel. Arguments are buffers, views, Local<T>, numbers, plain structs, images, samplers, a
    /// raw cl_mem or cl_sampler, or one ArgumentList, and are checked against the kernel's signature. An
    /// integer converts to another integer type if its value fits; nothing else converts. It does not wait
    /// for the kernel, unless the launch is sliced: see QueueOptions::slice_long_launches.
    template <typename... Arguments>
    void run(const Kernel& kernel, const Grid& grid, const Arguments&... arguments) const {
        launch(kernel, grid, list(arguments...), nullptr, nullptr);
    }

    /// Like run(), with an event to wait for or to time.
    template <typename... Arguments>
    [[nodiscard]] Event submit(const Kernel& kernel, const Grid& grid, const Arguments&... arguments) const {
        Event event;
        launch(kernel, grid, list(arguments...), nullptr, &event);
        return event;
    }

    /// Runs a kernel to its end in pieces of whole work-groups, with the result of one whole launch.
    template <typename... Arguments>
    void run_sliced(const Slicing& slicing, const Kernel& kernel, const Grid& grid,
                    const Arguments&... arguments) const {
        launch(kernel, grid, list(arguments...), &slicing, nullptr);
    }

    /// A new buffer with a copy of a contiguous range.
    template <typename Range>
    [[nodiscard]] Buffer<detail::ElementOf<Range>> upload(const Range& values) const {
        Buffer<detail::ElementOf<Range>> buffer{*this, std::size(values)};
        write(buffer, values);
        return buffer;
    }

    /// Overwrites `target` with as many `values`, which may be changed or freed as soon as this returns.
    template <typename T>
    requires(!std::is_const_v<T>) void write(const View<T>& target,
                                             std::type_identity_t<std::span<const T>> values) const {
        write_bytes(detail::region_of(target), std::as_bytes(values), sizeof(T));
    }

    /// Waits for the commands before it, and fills `values` with as many elements of `source`.
    template <typename T>
    void read(const View<T>& source, std::span<std::remove_const_t<T>> values) const {
        read_bytes(detail::region_of(source), std::as_writable_bytes(values), sizeof(T));
    }

    template <typename T>
    [[nodiscard]] std::vector<std::remove_const_t<T>> download(const View<T>& source) const {
        std::vector<std::remove_const_t<T>> values(source.size());
        read(source, values);
        return values;
    }

    /// Like download(), without waiting.
    template <typename T>
    [[nodiscard]] Download<std::remove_const_t<T>> start_download(const View<T>& source) const {
        auto values = std::make_shared<std::vector<std::remove_const_t<T>>>(source.size());
        return {values, start_read(detail::region_of(source), {values, values->data()})};
    }

    /// Copies between two views of the same size that do not overlap.
    template <typename T>
    requires(!std::is_const_v<T>) void copy(const std::type_identity_t<View<const T>>& source,
                                            const View<T>& target) const {
        copy_bytes(detail::region_of(source), detail::region_of(target), sizeof(T));
    }

    /// Waits for the commands before it, and gives the host the elements: a View<const T> for reading only.
    template <typename T>
    [[nodiscard]] Mapping<T> map(const View<T>& view) const {
        return {map_bytes(detail::region_of(view), !std::is_const_v<T>), view.size()};
    }

    /// The same transfers for an image or a slice of one. Outside it, the pixels lie row by row.
    template <typename Pixel>
    void write(const ImageView<Pixel>& target, std::span<const detail::StoredPixel<Pixel>> pixels) const {
        write_pixels(detail::region_of(target), std::as_bytes(pixels));
    }

    template <typename Pixel>
    void read(const ImageView<Pixel>& source, std::span<detail::StoredPixel<Pixel>> pixels) const {
        read_pixels(detail::region_of(source), std::as_writable_bytes(pixels));
    }

    template <typename Pixel>
    [[nodiscard]] std::vector<detail::StoredPixel<Pixel>> download(const ImageView<Pixel>& source) const {
        using Stored = detail::StoredPixel<Pixel>;
        std::vector<Stored> pixels(detail::region_of(source).size() / sizeof(Stored));
        read(source, pixels);
        return pixels;
    }

    template <typename Pixel>
    void copy(const ImageView<Pixel>& source, const ImageView<Pixel>& target) const {
        copy_pixels(detail::region_of(source), detail::region_of(target));
    }

    template <typename Pixel>
    void copy(const ImageView<Pixel>& source, const View<detail::StoredPixel<Pixel>>& target) const {
        copy_pixels(detail::region_of(source), detail::region_of(target));
    }

    template <typename Pixel>
    void copy(const View<const detail::StoredPixel<Pixel>>& source, const ImageView<Pixel>& target) const {
        copy_pixels(detail::region_of(source), detail::region_of(target));
    }

    /// An event that is done once all commands so far are.
    [[nodiscard]] Event mark() const;

    /// Holds later commands back until `event`, from another queue of this context, is done.
    void wait_for(const Event& event) const;

    /// Blocks until all commands have ended, and throws if one failed.
    void finish() const;

private:
    friend detail::Access;

    template <typename... Arguments>
    static std::array<detail::Argument, sizeof...(Arguments)> list(const Arguments&... arguments) {
        return {detail::argument_of(arguments)...};
    }

    static std::span<const detail::Argument> list(const ArgumentList& listed) { return listed.arguments_; }

    void launch(const Kernel& kernel, const Grid& grid, std::span<const detail::Argument> arguments,
                const Slicing* slicing, Event* event) const;
    void write_bytes(const detail::Region& target, std::span<const std::byte> bytes,
                     std::size_t element_size) const;
    void read_bytes(const detail::Region& source, std::span<std::byte> bytes, std::size_t element_size) const;
    Event start_read(const detail::Region& source, std::shared_ptr<void> bytes) const;
    void copy_bytes(const detail::Region& source, const detail::Region& target,
                    std::size_t element_size) const;
    std::shared_ptr<void> map_bytes(const detail::Region& region, bool writable) const;
    void write_pixels(const detail::ImageRegion& target, std::span<const std::byte> bytes) const;
    void read_pixels(const detail::ImageRegion& source, std::span<std::byte> bytes) const;
    void copy_pixels(const detail::ImageRegion& source, const detail::ImageRegion& target) const;
    void copy_pixels(const detail::ImageRegion& source, const detail::Region& target) const;
    void copy_pixels(const detail::Region& source, const detail::ImageRegion& target) const;

    std::shared_ptr<detail::QueueState> state_;
};

} // namespace cleat
