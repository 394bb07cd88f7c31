// Pixels in device memory, which kernels read with read_imagef and its kin.
#pragma once

#include <cleat/detail/image_region.hpp>
#include <cleat/detail/value_type.hpp>

namespace cleat {

/// Marks a pixel of 8-bit or 16-bit integers that kernels see as floats from 0 to 1, or from -1 to 1 if they
/// are signed, as in Image2D<Normalized<std::uint8_t>>. The host and buffers hold the integers.
template <typename Integers>
struct Normalized {};

template <typename Pixel>
class ImageView;

namespace detail {

template <typename Pixel>
struct PixelTraits {
    using Stored = Pixel;
};

template <typename Integers>
struct PixelTraits<Normalized<Integers>> {
    using Stored = Integers;
};

/// A pixel outside its image.
template <typename Pixel>
using StoredPixel = typename PixelTraits<Pixel>::Stored;

template <typename Pixel>
constexpr PixelFormat pixel_format_of() {
    constexpr ValueType type = value_type_of<StoredPixel<Pixel>>();
    constexpr PixelFormat format{type.scalar.value_or(ElementType::float64), type.width,
                                 !std::is_same_v<StoredPixel<Pixel>, Pixel>};
    static_assert(
        exists_in_opencl(format),
        "a pixel is a float, a cleat::Half, an integer of up to 32 bits, or a cleat::Vector of 2 or 4 "
        "of those; cleat::Normalized takes integers of 8 or 16 bits");
    return format;
}

template <typename Pixel>
const ImageRegion& region_of(const ImageView<Pixel>& view) {
    return view.region_;
}

} // namespace detail

/// An image, or a box of its pixels. Copies refer to the same pixels and keep them alive. Transfers take any
/// view, row by row with no gaps, and kernels take a whole image.
template <typename Pixel>
class ImageView {
public:
    ImageView() = default;

    std::uint64_t width() const { return region_.extent()[0]; }
    std::uint64_t height() const { return region_.extent()[1]; }
    std::uint64_t depth() const { return region_.extent()[2]; }
    const PixelFormat& format() const { return region_.format(); }

    /// The pixels from `first` on, as in slice({x, y}, {width, height}), with three of each for a 3-D image.
    /// Throws if they are not all in this view.
    ImageView slice(const detail::Axes& first, const detail::Axes& size) const {
        return ImageView{region_.slice(first, size)};
    }

    /// The whole image's handle.
    cl_mem native() const { return region_.native(); }

protected:
    explicit ImageView(detail::ImageRegion region) : region_{std::move(region)} {}

private:
    template <typename Other>
    friend const detail::ImageRegion& detail::region_of(const ImageView<Other>& view);

    detail::ImageRegion region_;
};

/// An image2d_t. It can be moved but not copied, like a Buffer.
template <typename Pixel>
class Image2D : public ImageView<Pixel> {
public:
    Image2D() = default;

    /// Allocates pixels with no values yet. Throws if the device has no such image, or cannot hold it.
    /// `access` binds kernels, and not transfers.
    Image2D(const Queue& queue, detail::Count columns, detail::Count rows,
            ImageAccess access = ImageAccess::read_write)
        : ImageView<Pixel>{
              detail::ImageRegion{queue, detail::pixel_format_of<Pixel>(), {columns, rows}, access}} {}

    Image2D(Image2D&&) noexcept = default;
    Image2D& operator=(Image2D&&) noexcept = default;
};

/// An image3d_t. Kernels can write to it only where DeviceInfo::has_3d_image_writes.
template <typename Pixel>
class Image3D : public ImageView<Pixel> {
public:
    Image3D() = default;

    Image3D(const Queue& queue, detail::Count columns, detail::Count rows, detail::Count layers,
            ImageAccess access = ImageAccess::read_write)
        : ImageView<Pixel>{detail::ImageRegion{
              queue, detail::pixel_format_of<Pixel>(), {columns, rows, layers}, access}} {}

    Image3D(Image3D&&) noexcept = default;
    Image3D& operator=(Image3D&&) noexcept = default;
};

/// An image whose format is only known at run time. Its transfers take bytes.
class AnyImage : public ImageView<std::byte> {
public:
    AnyImage() = default;

    /// `size` is {width, height} or {width, height, depth}.
    AnyImage(const Queue& queue, const PixelFormat& pixel, const detail::Axes& size,
             ImageAccess access = ImageAccess::read_write)
        : ImageView{detail::ImageRegion{queue, pixel, size, access}} {}

    AnyImage(AnyImage&&) noexcept = default;
    AnyImage& operator=(AnyImage&&) noexcept = default;
};

} // namespace cleat
