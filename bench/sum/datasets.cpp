#include "datasets.hpp"

#include "datasets.cl.hpp"

namespace cleat::bench {

Buffer<double> allocate_dataset(const Queue& queue, int argc, char** argv) {
    const std::uint64_t usual = queue.device().info().kind == DeviceKind::cpu ? 1U << 27 : 1'024'000'000;
    return {queue, argc > 1 ? std::stoull(argv[1]) : usual};
}

void generate_dataset(const Queue& queue, const Buffer<double>& values, std::size_t dataset) {
    queue.run(Program{queue, kernels::datasets}.kernel("generate"), values.size(), values, dataset);
    queue.finish();
}

} // namespace cleat::bench
