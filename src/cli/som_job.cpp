#include "som_job.hpp"

#include "flow/ranks.hpp"
#include "io/file.hpp"
#include "process.hpp"
#include "progress_bar.hpp"

#include <fmt/format.h>

#include <atomic>
#include <csignal>

namespace cleat::cli {
namespace {

std::atomic<bool> som_job_interrupted{false};

void note_som_interrupt(int /*signal*/) {
    som_job_interrupted = true;
    std::signal(SIGINT, end_by_signal);
}

void run_own_part(const detail::Ranks& ranks, const ComputeOptions& options,
                  const std::function<void(const som::Resources&)>& job) {
    const auto exchange = [&](std::span<const std::byte> own) { return ranks.exchange_parts(own); };
    ProgressBar bar{"row"};
    bool listens = false;
    const auto progress = [&](std::uint64_t done, std::uint64_t total) {
        if (!std::exchange(listens, true) && std::signal(SIGINT, note_som_interrupt) == SIG_IGN) {
            std::signal(SIGINT, SIG_IGN);
        }
        if (ranks.own() == 0) {
            bar.show(done, total);
        }
        return !som_job_interrupted;
    };
    job({options.team_for_large_pieces(), {ranks.own(), ranks.count(), exchange}, progress});
}

} // namespace

bool run_som_job(const ComputeOptions& options, const std::vector<std::string>& inputs,
                 const std::function<void(const som::Resources&)>& job) {
    const detail::Ranks ranks;
    return ranks.run_together([&] {
        for (const std::string& path : inputs) {
            ranks.require_same_input(fmt::format("'{}'", path), [&] {
                return io::is_stream(path) ? "a pipe" : io::describe_by_samples(path);
            });
        }
        try {
            run_own_part(ranks, options, job);
        } catch (const Cancelled&) {
            fmt::print(stderr,
                       "interrupted: the same command goes on from the last finished epoch, if any\n");
            std::raise(SIGINT);
        }
    });
}

} // namespace cleat::cli
