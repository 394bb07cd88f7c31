// Adds two vectors of a million doubles on the best device, and compares every element.
#include "add.cl.hpp"

#include <cleat/cleat.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

int main() try {
    constexpr std::size_t count = 1'000'000;
    std::vector<double> xs(count);
    std::vector<double> ys(count);
    for (std::size_t i = 0; i < count; ++i) {
        xs[i] = std::sin(i);
        ys[i] = std::sqrt(i);
    }

    const cleat::Queue queue{cleat::Device::best()};
    const cleat::Kernel add = cleat::Program{queue, kernels::add}.kernel("add");
    const auto x = queue.upload(xs);
    const auto y = queue.upload(ys);
    const cleat::Buffer<double> z{queue, count};
    queue.run(add, count, x, y, z);
    const std::vector<double> zs = queue.download(z);

    std::size_t right = 0;
    for (std::size_t i = 0; i < count; ++i) {
        right += zs[i] == xs[i] + ys[i] ? 1U : 0U;
    }
    std::printf("%zu of %zu sums are right on %s\n", right, count, queue.device().info().name.c_str());
    return right == count ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
