// Finds where the three highest readings were taken. A missing reading is a NaN, which sorts last.
#include <cleat/cleat.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

int main() try {
    const cleat::Queue queue{cleat::Device::best()};
    const auto readings = queue.upload(std::vector{68.0F, NAN, 95.0F, 41.0F, 77.0F, 95.0F});
    const cleat::Buffer<std::uint32_t> places{queue, readings.size()};

    cleat::transform(queue, readings, readings, cleat::Expression{"x - zero"}.with("zero", 32.0F));
    cleat::iota(queue, places);
    cleat::sort_by_key(queue, readings, places, {.descending = true});
    const std::vector best = queue.download(places.slice(0, 3));

    std::printf("the highest readings are at %u, %u and %u\n", best[0], best[1], best[2]);
    return best == std::vector<std::uint32_t>{2, 5, 4} ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
