#include "measure.hpp"

int main(int argc, char** argv) try {
    const cleat::Queue queue{cleat::Device::best()};
    std::fprintf(stderr, "on %s\n", queue.device().info().name.c_str());
    cleat::bench::run(queue, {argv + 1, argv + argc});
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
