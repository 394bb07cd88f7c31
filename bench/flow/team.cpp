// bench_team: a job of over a second on the best device alone, and on all devices. Each run opens its devices
// and loads its program anew.
#include "measure.hpp"
#include "workloads.cl.hpp"

#include <cleat/cleat.hpp>

#include <atomic>

namespace cleat::bench {
namespace {

struct Outcome {
    std::uint64_t found = 0;
    std::vector<std::uint64_t> shares;
};

Outcome count_rare(const std::vector<Device>& devices, std::uint64_t count) {
    static constexpr int turns = 1000;
    std::atomic<std::uint64_t> found = 0;
    const auto prepare = [&](const Queue& queue) -> Team::Work {
        const Kernel kernel = Program{queue, kernels::workloads}.kernel("count_rare");
        const View<std::uint32_t> counter = Buffer<std::uint32_t>{queue, 1};
        return [&found, queue, kernel, counter](std::uint64_t first, std::uint64_t size) {
            queue.write(counter, std::array{0U});
            queue.run(kernel, Grid{size}.in_groups_of(128), counter, first, turns);
            found += queue.download(counter).front();
        };
    };
    std::vector<std::uint64_t> shares = Team{devices}.split(count, prepare, {.grain = 1024});
    return {found, std::move(shares)};
}

void compare_teams() {
    const std::vector<Device> all = Device::all();
    const std::vector<Device> best{all.front()};
    std::uint64_t count = 1 << 16;
    count_rare(all, count);
    while (seconds_of([&] { count_rare(best, count); }) < 1) {
        count *= 2;
    }

    Outcome alone;
    Outcome together;
    const std::vector<double> times = median_seconds(
        {[&] { alone = count_rare(best, count); }, [&] { together = count_rare(all, count); }}, 3);
    require(alone.found == together.found, "the team's count");
    std::vector<std::string> shares;
    shares.reserve(all.size());
    for (std::size_t index = 0; index < all.size(); ++index) {
        shares.push_back(
            fmt::format("{} {:.2f}%", all[index].info().name,
                        100 * static_cast<double>(together.shares[index]) / static_cast<double>(count)));
    }
    print_header({"Best device", "All devices", "Time against the best", "Shares"});
    print_row({milliseconds(times[0]), milliseconds(times[1]), speed_ratio(times[0], times[1]),
               fmt::format("{}", fmt::join(shares, ", "))});
}

} // namespace

void run(const Queue& /*queue*/, const Arguments& /*arguments*/) {
    compare_teams();
}

} // namespace cleat::bench
