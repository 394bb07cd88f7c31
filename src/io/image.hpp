// Pictures, and PNG files of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace cleat::io {

/// A colour in sRGB. It takes three bytes, so a kernel can write it with vstore3.
struct Rgb {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;

    friend bool operator==(const Rgb&, const Rgb&) = default;
};

struct Image {
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<Rgb> pixels; ///< row by row, from the top left

    Rgb& at(std::size_t x, std::size_t y) { return pixels[y * width + x]; }
    const Rgb& at(std::size_t x, std::size_t y) const { return pixels[y * width + x]; }

    friend bool operator==(const Image&, const Image&) = default;
};

inline constexpr std::size_t max_image_side = 65'535;
inline constexpr std::size_t max_image_pixels = std::size_t{1} << 28; ///< as in 16,384 x 16,384

/// Throws cleat::Error unless an image of this size has pixels and is within the limits above.
void check_image_size(std::size_t width, std::size_t height);

/// Reads a PNG of any colour type and depth. What is transparent reads as white. Throws cleat::Error.
Image read_png(const std::filesystem::path& path);

/// The file appears whole or not at all.
void write_png(const std::filesystem::path& path, const Image& image);

/// Whether a file starts as those of write_png() do. Other programs add chunks of their own, or leave out
/// sRGB.
bool is_own_png(const std::filesystem::path& path);

} // namespace cleat::io
