// bench_sum [COUNT]: cleat's exact sum beside the peers' rounded ones, on the same doubles in device memory.
// Each time runs from the call to the result on the host.
#include "datasets.hpp"
#include "measure.hpp"
#include "peers.hpp"

#include <cleat/cleat.hpp>

#include <cmath>

namespace cleat::bench {
namespace {

struct Peer {
    const char* name;
    std::function<double()> sum;
};

/// OpenMP on a CPU, and CUB on a GPU.
Peer native_peer(const Queue& queue, std::span<const double> values) {
    if (on_cpu(queue)) {
        return {"OpenMP", [values] { return openmp_sum(values.data(), values.size()); }};
    }
#if CLEAT_BENCH_CUDA
    return {"CUB", prepare_cub_sum(values.data(), values.size())};
#else
    throw std::runtime_error{"on a GPU the peer is CUB: configure with -DCLEAT_BENCH_CUDA=ON"};
#endif
}

void compare_sums(const Queue& queue, const Buffer<double>& values) {
    std::vector<double> on_host(values.size());
    for (std::size_t dataset = 0; dataset < dataset_names.size(); ++dataset) {
        generate_dataset(queue, values, dataset);
        queue.read(values, on_host);
        const Peer peer = native_peer(queue, on_host);
        if (dataset == 0) {
            print_header(
                {fmt::format("{} doubles", values.size()), "cleat, exact", peer.name, "Boost.Compute"});
        }

        std::array<double, 3> sums{};
        const std::vector<double> times = median_seconds({
            [&] { sums[0] = sum(queue, values); },
            [&] { sums[1] = peer.sum(); },
            [&] { sums[2] = boost_sum(queue.native(), values.native(), values.size()); },
        });
        for (const double rounded : {sums[1], sums[2]}) {
            require(std::abs(rounded - sums[0]) <= 1e-6 * std::abs(sums[0]),
                    fmt::format("{} beside {}", rounded, sums[0]));
        }
        print_row({dataset_names.at(dataset), milliseconds(times[0]), peer_time(times[0], times[1]),
                   peer_time(times[0], times[2])});
    }
}

} // namespace

void run(const Queue& queue, const Arguments& arguments) {
    compare_sums(queue, allocate_dataset(queue, arguments));
}

} // namespace cleat::bench
