// bench_stream [COUNT]: a streamed element-wise kernel beside each of its stages alone, with light, balanced
// and heavy kernels.
#include "measure.hpp"
#include "workloads.cl.hpp"

#include <cleat/cleat.hpp>

#include <numeric>
#include <thread>

namespace cleat::bench {
namespace {

/// What the host's cores do for a GPU: copy the input to pinned memory, and the output from it.
void copy_in_and_out(std::span<const std::uint32_t> input, std::span<std::uint32_t> output) {
    constexpr std::size_t piece = 1 << 20;
    std::atomic<std::size_t> next = 0;
    const auto copy_pieces = [&] {
        std::vector<std::uint32_t> block(piece);
        for (std::size_t first = 0; (first = next.fetch_add(piece)) < input.size();) {
            const std::size_t size = std::min(input.size() - first, block.size());
            std::copy_n(&input[first], size, block.begin());
            std::copy_n(block.begin(), size, &output[first]);
        }
    };
    std::vector<std::jthread> threads(std::thread::hardware_concurrency());
    std::ranges::generate(threads, [&] { return std::jthread{copy_pieces}; });
}

void compare_stages(const Queue& queue, std::size_t count) {
    const Kernel churn = Program{queue, kernels::workloads}.kernel("churn_elements");
    std::vector<std::uint32_t> input(count);
    std::iota(input.begin(), input.end(), 0);
    std::vector<std::uint32_t> whole(count);
    std::vector<std::uint32_t> streamed(count);
    const Buffer<std::uint32_t> in{queue, count};
    const Buffer<std::uint32_t> out{queue, count};

    print_header(fmt::format("{} uint32 through {}", count, queue.device().info().name),
                 {"Turns per element", "Upload", "Compute", "Download", "Host copies", "Streamed",
                  "Against the slowest stage"});
    const bool is_cpu = queue.device().info().kind == DeviceKind::cpu;
    for (const int turns : is_cpu ? std::array{1, 4, 16} : std::array{1, 700, 4000}) {
        const Contender upload = [&] {
            queue.write(in, input);
            queue.finish();
        };
        const Contender compute = [&] { queue.submit(churn, count, in, out, turns).wait(); };
        const Contender download = [&] { queue.read(out, whole); };
        const Contender host_copies = [&] { copy_in_and_out(input, streamed); };
        const Contender stream = [&] { run_streamed(queue, churn, {Stream{input}, Sink{streamed}, turns}); };
        const std::vector<double> times = median_seconds({upload, compute, download, host_copies, stream}, 3);
        require(streamed == whole, "the streamed elements");
        std::vector<std::string> row{std::to_string(turns)};
        std::ranges::transform(times, std::back_inserter(row), milliseconds);
        row.push_back(speed_ratio(times.back(), *std::max_element(times.begin(), times.end() - 1)));
        print_row(row);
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
