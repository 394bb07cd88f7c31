// Queue's transfers to and from images.
#include "base/units.hpp"
#include "core/image.hpp"
#include "core/queue_state.hpp"

#include <fmt/format.h>

namespace cleat {
namespace detail {
namespace {

/// Up to this size, a write takes a private copy and does not wait for the commands before it.
constexpr std::size_t small_image_write = 256 << 10;

/// A region as the driver takes it.
struct PixelBox {
    explicit PixelBox(const ImageRegion& image) {
        std::ranges::copy(image.origin(), origin.begin());
        std::ranges::copy(image.extent(), extent.begin());
    }

    std::array<std::size_t, 3> origin{};
    std::array<std::size_t, 3> extent{};
};

void require_usable_image(const Queue& queue, const ImageRegion& image, Use use, std::string_view action) {
    require_not_forked();
    const std::string_view obstacle =
        image.memory() ? image.memory()->obstacle(queue.context().native(), use) : "";
    if (!obstacle.empty()) {
        throw Error{ErrorKind::usage, fmt::format("cannot {} an image that {}", action, obstacle)};
    }
}

/// Throws unless the queue may move the pixels to or from that many bytes.
void require_transferable(const Queue& queue, const ImageRegion& image, Use use, std::uint64_t bytes) {
    const std::string_view action = use == Use::read ? "read" : "write to";
    require_usable_image(queue, image, use, action);
    if (bytes != image.size()) {
        throw Error{ErrorKind::usage,
                    fmt::format("cannot {} an image of {}: the other side has {}", action, describe(image),
                                bytes % image.pixel_size() == 0
                                    ? base::counted(bytes / image.pixel_size(), "pixel")
                                    : base::counted(bytes, "byte")),
                    "both sides need the same size: resize the other one, or slice() the image"};
    }
}

bool share_pixels(const ImageRegion& one, const ImageRegion& other) {
    bool overlap = one.native() == other.native();
    for (std::size_t axis = 0; axis < one.origin().size(); ++axis) {
        const auto [lower, upper] = std::minmax(one.origin()[axis], other.origin()[axis]);
        overlap = overlap && upper - lower < one.extent()[axis];
    }
    return overlap;
}

template <typename Source, typename Target, typename Command>
void enqueue_pixel_copy(QueueState& queue, const Source& source, const Target& target, Command command) {
    if (source.size() != 0) {
        queue.account().check(
            queue.enqueue(std::array{source.memory().get(), target.memory().get()}, nullptr, command),
            "copy an image's pixels");
        queue.note_command();
    }
}

} // namespace
} // namespace detail

void Queue::write_pixels(const detail::ImageRegion& target, std::span<const std::byte> bytes) const {
    detail::require_transferable(*this, target, detail::Use::write, bytes.size());
    const detail::PixelBox box{target};
    const auto enqueue = [&](cl_bool blocking, const std::byte* source) {
        state_->enqueue("upload an image", detail::Region{target.memory()}, nullptr, [&](cl_event* event) {
            return detail::driver().clEnqueueWriteImage(native(), target.native(), blocking,
                                                        box.origin.data(), box.extent.data(), 0, 0, source, 0,
                                                        nullptr, event);
        });
    };
    if (bytes.size() > detail::small_image_write) {
        enqueue(CL_TRUE, bytes.data());
    } else if (!bytes.empty()) {
        auto copy = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
        enqueue(CL_FALSE, copy->data());
        state_->note_transfer(std::move(copy), bytes.size());
    }
}

void Queue::read_pixels(const detail::ImageRegion& source, std::span<std::byte> bytes) const {
    detail::require_transferable(*this, source, detail::Use::read, bytes.size());
    if (bytes.empty()) {
        return;
    }
    const detail::PixelBox box{source};
    state_->enqueue("download an image", detail::Region{source.memory()}, nullptr, [&](cl_event* event) {
        return detail::driver().clEnqueueReadImage(native(), source.native(), CL_TRUE, box.origin.data(),
                                                   box.extent.data(), 0, 0, bytes.data(), 0, nullptr, event);
    });
    state_->account().verify();
    state_->faults().verify();
}

void Queue::copy_pixels(const detail::ImageRegion& source, const detail::ImageRegion& target) const {
    detail::require_usable_image(*this, source, detail::Use::read, "read");
    detail::require_usable_image(*this, target, detail::Use::write, "write to");
    if (source.extent() != target.extent() || source.format() != target.format()) {
        throw Error{ErrorKind::usage, fmt::format("cannot copy {} to {}", describe(source), describe(target)),
                    "both sides need the same shape and format: slice() the larger, or convert in a kernel"};
    }
    if (detail::share_pixels(source, target)) {
        throw Error{ErrorKind::usage,
                    fmt::format("cannot copy {} within one image: the two parts overlap", describe(source)),
                    "copy through a second image"};
    }
    const detail::PixelBox from{source};
    const detail::PixelBox to{target};
    detail::enqueue_pixel_copy(*state_, source, target, [&](cl_event* event) {
        return detail::driver().clEnqueueCopyImage(native(), source.native(), target.native(),
                                                   from.origin.data(), to.origin.data(), from.extent.data(),
                                                   0, nullptr, event);
    });
}

void Queue::copy_pixels(const detail::ImageRegion& source, const detail::Region& target) const {
    detail::require_transferable(*this, source, detail::Use::read, target.size());
    detail::require_usable(*this, target, detail::Use::write, "copy to");
    const detail::PixelBox box{source};
    detail::enqueue_pixel_copy(*state_, source, target, [&](cl_event* event) {
        return detail::driver().clEnqueueCopyImageToBuffer(native(), source.native(), target.native(),
                                                           box.origin.data(), box.extent.data(),
                                                           target.offset(), 0, nullptr, event);
    });
}

void Queue::copy_pixels(const detail::Region& source, const detail::ImageRegion& target) const {
    detail::require_transferable(*this, target, detail::Use::write, source.size());
    detail::require_usable(*this, source, detail::Use::read, "copy from");
    const detail::PixelBox box{target};
    detail::enqueue_pixel_copy(*state_, source, target, [&](cl_event* event) {
        return detail::driver().clEnqueueCopyBufferToImage(native(), source.native(), target.native(),
                                                           source.offset(), box.origin.data(),
                                                           box.extent.data(), 0, nullptr, event);
    });
}

} // namespace cleat
