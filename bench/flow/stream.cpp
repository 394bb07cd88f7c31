// bench_stream [COUNT]: a streamed element-wise kernel beside each of its stages alone, with light, balanced
// and heavy kernels.
#include "measure.hpp"
#include "workloads.cl.hpp"

#include <cleat/cleat.hpp>

#include <numeric>

namespace cleat::bench {
namespace {

void compare_stages(const Queue& queue, std::size_t count) {
    const Kernel churn = Program{queue, kernels::workloads}.kernel("churn_elements");
    std::vector<std::uint32_t> input(count);
    std::iota(input.begin(), input.end(), 0);
    std::vector<std::uint32_t> whole(count);
    std::vector<std::uint32_t> streamed(count);
    const Buffer<std::uint32_t> in{queue, count};
    const Buffer<std::uint32_t> out{queue, count};

    print_header(
        fmt::format("{} uint32 through {}", count, queue.device().info().name),
        {"Turns per element", "Upload", "Compute", "Download", "Streamed", "Against the slowest stage"});
    const bool is_cpu = queue.device().info().kind == DeviceKind::cpu;
    for (const int turns : is_cpu ? std::array{1, 4, 16} : std::array{1, 700, 4000}) {
        const std::vector<double> times = median_seconds(
            {[&] {
                 queue.write(in, input);
                 queue.finish();
             },
             [&] { queue.submit(churn, count, in, out, turns).wait(); }, [&] { queue.read(out, whole); },
             [&] {
                 run_streamed(queue, churn, {Stream{input}, Sink{streamed}, turns});
             }},
            3);
        require(streamed == whole, "the streamed elements");
        print_row({std::to_string(turns), milliseconds(times[0]), milliseconds(times[1]),
                   milliseconds(times[2]), milliseconds(times[3]),
                   speed_ratio(times[3], std::max({times[0], times[1], times[2]}))});
    }
}

} // namespace
} // namespace cleat::bench

int main(int argc, char** argv) {
    using namespace cleat;
    return bench::run_benchmark([&] {
        const Queue queue{Device::best()};
        const std::size_t usual = std::size_t{1} << (queue.device().info().kind == DeviceKind::cpu ? 26 : 30);
        bench::compare_stages(queue, argc > 1 ? std::stoull(argv[1]) : usual);
    });
}
