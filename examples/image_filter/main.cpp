// Sharpens a picture with an unsharp mask on images, and compares every pixel with the host's.
#include "sharpen.cl.hpp"

#include <cleat/cleat.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

namespace {

using Rgba = cleat::Vector<std::uint8_t, 4>;

constexpr int width = 320;
constexpr int height = 200;
constexpr int radius = 4;
constexpr float amount = 1.5F;

/// Rings, a checkerboard and a ramp, one in each colour.
std::vector<Rgba> test_card() {
    std::vector<Rgba> pixels;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            pixels.push_back({static_cast<std::uint8_t>(128 + 60 * std::sin((x * x + y * y) / 500.0)),
                              static_cast<std::uint8_t>((x / 16 + y / 16) % 2 == 0 ? 30 : 180),
                              static_cast<std::uint8_t>(255 * x / width), 255});
        }
    }
    return pixels;
}

std::vector<float> gaussian(double deviation) {
    std::vector<float> weights;
    float total = 0;
    for (int offset = -radius; offset <= radius; ++offset) {
        total += weights.emplace_back(static_cast<float>(std::exp(-0.5 * std::pow(offset / deviation, 2))));
    }
    for (float& weight : weights) {
        weight /= total;
    }
    return weights;
}

std::vector<Rgba> sharpen(const cleat::Queue& queue, const std::vector<Rgba>& pixels,
                          const std::vector<float>& blur) {
    const cleat::Program program{queue, kernels::sharpen};
    const cleat::Image2D<cleat::Normalized<Rgba>> picture{queue, width, height};
    const cleat::Image2D<cleat::Vector<float, 4>> rows{queue, width, height};
    const cleat::Image2D<cleat::Normalized<Rgba>> sharp{queue, width, height};
    const cleat::Sampler edges{queue, {.addressing = cleat::Addressing::clamp_to_edge}};
    const auto weights = queue.upload(blur);

    queue.write(picture, pixels);
    queue.run(program.kernel("blur_rows"), {width, height}, picture, edges, weights, radius, rows);
    queue.run(program.kernel("sharpen"), {width, height}, picture, rows, edges, weights, radius, amount,
              sharp);
    return queue.download(sharp);
}

std::size_t nearest_index(int x, int y) {
    return static_cast<std::size_t>(std::clamp(y, 0, height - 1)) * width +
           static_cast<std::size_t>(std::clamp(x, 0, width - 1));
}

/// One channel of one pixel, in one pass and before rounding.
double sharpen_on_host(const std::vector<Rgba>& pixels, const std::vector<float>& blur, int x, int y,
                       std::size_t channel) {
    double blurred = 0;
    for (std::size_t row = 0; row < blur.size(); ++row) {
        for (std::size_t column = 0; column < blur.size(); ++column) {
            const std::size_t index =
                nearest_index(x + static_cast<int>(column) - radius, y + static_cast<int>(row) - radius);
            blurred += static_cast<double>(blur[row]) * blur[column] * pixels[index][channel];
        }
    }
    const double level = pixels[nearest_index(x, y)][channel];
    return std::clamp(level + amount * (level - blurred), 0.0, 255.0);
}

} // namespace

int main() try {
    const std::vector<Rgba> pixels = test_card();
    const std::vector<float> blur = gaussian(1.5);
    const cleat::Queue queue{cleat::Device::best()};
    const std::vector<Rgba> sharp = sharpen(queue, pixels, blur);

    // OpenCL may round a level that is nearly halfway in either direction.
    constexpr double tolerance = 0.61;
    std::size_t right = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            double error = 0;
            for (std::size_t channel = 0; channel < 4; ++channel) {
                const double expected = sharpen_on_host(pixels, blur, x, y, channel);
                error = std::max(error, std::abs(sharp[nearest_index(x, y)][channel] - expected));
            }
            right += error <= tolerance ? 1U : 0U;
        }
    }
    std::printf("%zu of %zu pixels are right on %s\n", right, pixels.size(),
                queue.device().info().name.c_str());
    return right == pixels.size() ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
