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

    print_header({fmt::format("Turns for each of {} uint32", count), "Upload", "Compute", "Download",
                  "Streamed", "Against the slowest stage"});
    for (const int turns : on_cpu(queue) ? std::array{1, 4, 16} : std::array{1, 700, 4000}) {
        const Contender upload = [&] {
            queue.write(in, input);
            queue.finish();
        };
        const Contender compute = [&] { queue.submit(churn, count, in, out, turns).wait(); };
        const Contender download = [&] { queue.read(out, whole); };
        const Contender stream = [&] { run_streamed(queue, churn, {Stream{input}, Sink{streamed}, turns}); };
        const std::vector<double> times = median_seconds({upload, compute, download, stream}, 5);
        require(streamed == whole, "the streamed elements");
        std::vector<std::string> row{std::to_string(turns)};
        std::ranges::transform(times, std::back_inserter(row), milliseconds);
        row.push_back(speed_ratio(times.back(), *std::max_element(times.begin(), times.end() - 1)));
        print_row(row);
    }
}

} // namespace

void run(const Queue& queue, const Arguments& arguments) {
    compare_stages(queue, count_in(arguments, std::size_t{1} << (on_cpu(queue) ? 26 : 29)));
}

} // namespace cleat::bench
