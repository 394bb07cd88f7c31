// library_user [faulty]: gives an algorithm two buffers in two calls. With `faulty`, nothing has written
// them.
#include <cleat/cleat.hpp>

#include <cstdio>
#include <vector>

int main(int count, char** /*words*/) try {
    const cleat::Queue queue{cleat::Device::best()};
    const std::vector<float> ones(100, 1);
    const auto make = [&] {
        return count > 1 ? cleat::Buffer<float>{queue, ones.size()} : queue.upload(ones);
    };
    const cleat::Buffer<float> first = make();
    const cleat::Buffer<float> second = make();
    cleat::transform(queue, first, first, "x + 1");
    cleat::transform(queue, second, second, "x + 1");
    queue.finish();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
