#include "datasets.hpp"

#include "datasets.cl.hpp"

namespace cleat::bench {

Buffer<double> allocate_dataset(const Queue& queue, const Arguments& arguments) {
    return {queue, count_in(arguments, on_cpu(queue) ? 1U << 27 : 1'024'000'000)};
}

void generate_dataset(const Queue& queue, const Buffer<double>& values, std::size_t dataset) {
    queue.run(Program{queue, kernels::datasets}.kernel("generate"), values.size(), values, dataset);
    queue.finish();
}

} // namespace cleat::bench
