// Finds pi twice: by quadrature and by Monte Carlo. A kernel makes the terms, and cleat::sum adds them
// exactly.
#include "pi.cl.hpp"

#include <cleat/cleat.hpp>

#include <cmath>
#include <cstdio>
#include <numbers>

int main() try {
    constexpr std::size_t count = 1 << 22;
    const cleat::Queue queue{cleat::Device::best()};
    const cleat::Program program{queue, kernels::pi};

    const cleat::Buffer<float> areas{queue, count};
    queue.run(program.kernel("strip_areas"), count, areas);
    const double by_strips = cleat::sum(queue, areas);

    const cleat::Buffer<std::uint8_t> hits{queue, count};
    queue.run(program.kernel("throw_darts"), count, hits);
    const double by_darts = 4 * static_cast<double>(cleat::sum(queue, hits).to_int64()) / count;

    std::printf("quadrature   %.9f\nMonte Carlo  %.9f\n", by_strips, by_darts);
    const double dart_noise = 1.64 / std::sqrt(count); // one standard deviation
    const bool is_right = std::abs(by_strips - std::numbers::pi) < 1e-6 &&
                          std::abs(by_darts - std::numbers::pi) < 4 * dart_noise;
    return is_right ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
