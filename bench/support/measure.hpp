// Times contenders side by side, and prints Markdown tables.
#pragma once

#include <cleat/queue.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cleat::bench {

using Arguments = std::vector<std::string>;

/// Each benchmark defines this. The queue is on the device of CLEAT_DEVICE.
void run(const Queue& queue, const Arguments& arguments);

inline bool on_cpu(const Queue& queue) {
    return queue.device().info().kind == DeviceKind::cpu;
}

/// The first argument, or else the usual count.
inline std::uint64_t count_in(const Arguments& arguments, std::uint64_t usual) {
    return arguments.empty() ? usual : std::stoull(arguments.front());
}

/// Does the work once, and returns when it has ended on the device too.
using Contender = std::function<void()>;

inline double seconds_of(const Contender& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

/// Each contender's median time on the host's clock. They take turns, so that all see the same machine. A
/// turn is one run to warm up, which also brings a GPU back from another API's context, and `runs` that
/// are timed. Before each run, `prepare` is called with the contender's index.
inline std::vector<double> median_seconds(
    const std::vector<Contender>& contenders, std::size_t turns = 9,
    const std::function<void(std::size_t)>& prepare = [](std::size_t) {}, std::size_t runs = 1) {
    std::vector<std::vector<double>> times(contenders.size());
    for (std::size_t turn = 0; turn < turns; ++turn) {
        for (std::size_t index = 0; index < contenders.size(); ++index) {
            prepare(index);
            contenders[index]();
            for (std::size_t run = 0; run < runs; ++run) {
                prepare(index);
                times[index].push_back(seconds_of(contenders[index]));
            }
        }
    }
    std::vector<double> medians;
    for (std::vector<double>& samples : times) {
        std::sort(samples.begin(), samples.end());
        medians.push_back(samples[samples.size() / 2]);
    }
    return medians;
}

/// A benchmark with a wrong result reports nothing.
inline void require(bool condition, const std::string& what) {
    if (!condition) {
        throw std::runtime_error{"wrong result: " + what};
    }
}

inline std::string milliseconds(double seconds) {
    return fmt::format("{:.{}f} ms", 1e3 * seconds, (seconds < 0.1 ? 2 : 0) + (seconds < 0.001 ? 1 : 0));
}

/// How many times as fast as the peer we are.
inline std::string speed_ratio(double our_seconds, double peer_seconds) {
    return fmt::format("{:.2f}x", peer_seconds / our_seconds);
}

inline std::string peer_time(double our_seconds, double peer_seconds) {
    return fmt::format("{} ({})", milliseconds(peer_seconds), speed_ratio(our_seconds, peer_seconds));
}

inline void print_row(const std::vector<std::string>& cells) {
    fmt::print("| {} |\n", fmt::join(cells, " | "));
    std::fflush(stdout);
}

inline void print_header(const std::vector<std::string>& columns) {
    fmt::print("\n");
    print_row(columns);
    print_row(std::vector<std::string>(columns.size(), "---"));
}

} // namespace cleat::bench
