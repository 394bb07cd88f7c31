#include "io/image.hpp"

#include "base/units.hpp"
#include "io/file.hpp"
#include "io/output_file.hpp"
#include "io/paths.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <memory>

namespace cleat::io {
namespace {

static_assert(sizeof(Rgb) == 3);

std::vector<std::byte> png_bytes(File& file) {
    constexpr std::uint64_t longest_png = std::uint64_t{2} << 30;
    constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
    if (file.peek(signature.size()) != signature) {
        throw Error{file.name() + " is not a PNG file", "export the picture in the PNG format"};
    }
    std::vector<std::byte> bytes;
    for (std::size_t room = 1 << 16; file.position() == bytes.size(); room *= 2) {
        if (std::max<std::uint64_t>(file.size().value_or(0), file.position()) >= longest_png) {
            throw Error{fmt::format("{} is {} or longer", file.name(), base::format_bytes(longest_png)),
                        "export the picture with 8 bits a colour, or with compression"};
        }
        bytes.resize(room);
        file.read(std::span{bytes}.subspan(file.position()));
    }
    bytes.resize(file.position());
    return bytes;
}

} // namespace

void check_image_size(std::size_t width, std::size_t height) {
    if (width == 0 || height == 0 || width > max_image_side || height > max_image_side ||
        width * height > max_image_pixels) {
        throw Error{fmt::format("a picture cannot be {} x {} pixels", width, height),
                    fmt::format("each side must be from 1 to {}, with at most {} pixels in all",
                                base::with_commas(max_image_side), base::with_commas(max_image_pixels))};
    }
}

Image read_png(const std::filesystem::path& path) {
    File file{path.string()};
    const std::vector<std::byte> bytes = png_bytes(file);
    png_image png{.version = PNG_IMAGE_VERSION};
    const std::unique_ptr<png_image, void (*)(png_image*)> release{&png, png_image_free};
    const auto check = [&](int succeeded) {
        if (succeeded == 0) {
            throw Error{fmt::format("{} is damaged or cut short: {}", file.name(), png.message),
                        "export the picture again"};
        }
    };

    check(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()));
    check_image_size(png.width, png.height);
    constexpr std::size_t most_pixels_in_byte = std::size_t{8} * 1032; // a bit each, and deflate at its best
    if (std::size_t{png.width} * png.height / most_pixels_in_byte > bytes.size()) {
        throw Error{fmt::format("{} is damaged or cut short: {} cannot hold {} x {} pixels", file.name(),
                                base::counted(bytes.size(), "byte"), png.width, png.height),
                    "export the picture again"};
    }
    png.format = PNG_FORMAT_RGB;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; // as editors mean it; libpng would take 16 bits as linear
    Image image{png.width, png.height, std::vector<Rgb>(std::size_t{png.width} * png.height)};
    const png_color white{255, 255, 255};
    check(png_image_finish_read(&png, &white, image.pixels.data(), 0, nullptr));
    return image;
}

void write_png(const std::filesystem::path& path, const Image& image) {
    check_image_size(image.width, image.height);
    if (image.pixels.size() != image.width * image.height) {
        throw Error{fmt::format("a picture of {} x {} holds {}", image.width, image.height,
                                base::counted(image.pixels.size(), "pixel"))};
    }
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(image.width),
                  .height = static_cast<png_uint_32>(image.height),
                  .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    const auto bytes = std::make_unique_for_overwrite<char[]>(size);
    if (png_image_write_to_memory(&png, bytes.get(), &size, 0, image.pixels.data(), 0, nullptr) == 0) {
        throw Error{fmt::format("cannot encode '{}': {}", path.string(), png.message)};
    }
    write_whole_file(path, {bytes.get(), size});
}

bool is_own_png(const std::filesystem::path& path) {
    using namespace std::string_view_literals;
    constexpr std::array<std::pair<std::size_t, std::string_view>, 4> marks{{
        {0, "\x89PNG"},
        {24, "\x08\x02\0\0\0"sv}, // 8 bits, RGB, not interlaced
        {37, "sRGB\0"sv},
        {50, "IDAT"},
    }};
    constexpr std::size_t length = 54;
    const std::string head = head_of(path, length);
    return head.size() == length && std::ranges::all_of(marks, [&](const auto& mark) {
               return std::string_view{head}.substr(mark.first).starts_with(mark.second);
           });
}

} // namespace cleat::io
