// Launches a kernel a million times (or as often as the first argument says) without ever waiting. The
// queue bounds the work in flight, so memory stays flat.
#include "increment.cl.hpp"

#include <cleat/cleat.hpp>

#include <array>
#include <cstdio>
#include <string>

int main(int argc, char** argv) try {
    const int launches = argc > 1 ? std::stoi(argv[1]) : 1'000'000;

    const cleat::Queue queue{cleat::Device::best()};
    const cleat::Kernel increment = cleat::Program{queue, kernels::increment}.kernel("increment");
    const auto counter = queue.upload(std::array{0});
    for (int launch = 0; launch < launches; ++launch) {
        queue.run(increment, 1, counter);
    }
    const int counted = queue.download(counter).front();

    std::printf("%d launches counted %d on %s\n", launches, counted, queue.device().info().name.c_str());
    return counted == launches ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
