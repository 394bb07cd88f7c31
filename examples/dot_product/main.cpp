// A dot product that a loop gets wrong, since its large terms swallow the small ones before they cancel.
#include <cleat/cleat.hpp>

#include <cstdio>
#include <numeric>
#include <vector>

int main() try {
    constexpr int triples = 100'000;
    std::vector<float> xs;
    std::vector<float> ys;
    for (int triple = 0; triple < triples; ++triple) {
        xs.insert(xs.end(), {1e10F, 1, -1e10F});
        ys.insert(ys.end(), {1e10F, 1, 1e10F});
    }

    const cleat::Queue queue{cleat::Device::best()};
    const double exact = cleat::dot(queue, queue.upload(xs), queue.upload(ys));

    std::printf("cleat::dot          %g\n", exact);
    std::printf("std::inner_product  %g\n", std::inner_product(xs.begin(), xs.end(), ys.begin(), 0.0));
    return exact == triples ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
