#include "io/gif.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>
#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <utility>

namespace cleat::io {
namespace {

int append_gif_bytes(GifFileType* gif, const GifByteType* bytes, int count) {
    static_cast<std::string*>(gif->UserData)->append(bytes, bytes + count);
    return count;
}

std::vector<GifByteType> colour_plane(const Image& image, std::uint8_t Rgb::*channel) {
    std::vector<GifByteType> plane(image.pixels.size());
    std::ranges::transform(image.pixels, plane.begin(), [&](const Rgb& pixel) { return pixel.*channel; });
    return plane;
}

} // namespace

GifWriter::GifWriter(const std::filesystem::path& path, std::size_t width, std::size_t height,
                     std::chrono::milliseconds frame_time)
    : file_{path}, frame_time_{frame_time}, gif_{EGifOpen(&encoded_, append_gif_bytes, nullptr),
                                                 [](GifFileType* gif) { EGifCloseFile(gif, nullptr); }} {
    check_image_size(width, height);
    if (!gif_) {
        throw std::bad_alloc{};
    }
    EGifSetGifVersion(gif_.get(), true);
    check(EGifPutScreenDesc(gif_.get(), static_cast<int>(width), static_cast<int>(height), 8, 0, nullptr));

    constexpr std::array<GifByteType, 3> loop_forever{1, 0, 0};
    check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif_.get(), 11, "NETSCAPE2.0"));
    check(EGifPutExtensionBlock(gif_.get(), loop_forever.size(), loop_forever.data()));
    check(EGifPutExtensionTrailer(gif_.get()));
}

void GifWriter::add(const Image& frame) {
    const int width = gif_->SWidth;
    const int height = gif_->SHeight;
    if (std::cmp_not_equal(frame.width, width) || std::cmp_not_equal(frame.height, height)) {
        throw Error{fmt::format("a frame of {} x {} does not fit an animation of {} x {}", frame.width,
                                frame.height, width, height)};
    }
    std::array<GifColorType, 256> colours{};
    int colour_count = colours.size();
    std::vector<GifByteType> indexes(frame.pixels.size());
    check(GifQuantizeBuffer(static_cast<unsigned>(width), static_cast<unsigned>(height), &colour_count,
                            colour_plane(frame, &Rgb::r).data(), colour_plane(frame, &Rgb::g).data(),
                            colour_plane(frame, &Rgb::b).data(), indexes.data(), colours.data()));
    const ColorMapObject palette{.ColorCount = colours.size(), .BitsPerPixel = 8, .Colors = colours.data()};

    const GraphicsControlBlock timing{.DisposalMode = DISPOSE_DO_NOT,
                                      .DelayTime = static_cast<int>(frame_time_.count() / 10),
                                      .TransparentColor = NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> control{};
    EGifGCBToExtension(&timing, control.data());
    check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, control.size(), control.data()));
    check(EGifPutImageDesc(gif_.get(), 0, 0, width, height, false, &palette));
    check(EGifPutLine(gif_.get(), indexes.data(), width * height));
    file_.write(std::exchange(encoded_, {}));
}

void GifWriter::commit() {
    gif_.reset(); // which adds the trailer
    file_.write(encoded_);
    file_.commit();
}

void GifWriter::check(int status) const {
    if (status != GIF_OK) {
        throw Error{fmt::format("cannot encode a GIF: giflib reports error {}", gif_->Error)};
    }
}

} // namespace cleat::io
