#include "som_job.hpp"

#include "flow/ranks.hpp"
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

class RankFailure : public std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Every rank calls this before each exchange and at its end, with what went wrong if anything did. So no
/// rank waits forever for one that has failed.
void agree_to_go_on(const detail::Ranks& ranks, std::string_view own_failure = {}) {
    for (const som::Peers::Bytes& failure : ranks.exchange_parts(std::as_bytes(std::span{own_failure}))) {
        if (!failure.empty()) {
            throw RankFailure{std::string{reinterpret_cast<const char*>(failure.data()), failure.size()}};
        }
    }
}

void run_own_part(const detail::Ranks& ranks, const ComputeOptions& options,
                  const std::function<void(const som::Resources&)>& job) {
    const auto exchange = [&](std::span<const std::byte> own) {
        agree_to_go_on(ranks);
        return ranks.exchange_parts(own);
    };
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
    job({options.team(), {ranks.own(), ranks.count(), exchange}, progress});
}

} // namespace

bool run_som_job(const ComputeOptions& options, const std::function<void(const som::Resources&)>& job) {
    const detail::Ranks ranks;
    try {
        std::string failure;
        try {
            run_own_part(ranks, options, job);
        } catch (const RankFailure&) {
            throw;
        } catch (const Cancelled&) {
            fmt::print(stderr,
                       "interrupted: the same command goes on from the last finished epoch, if any\n");
            std::raise(SIGINT);
        } catch (const std::exception& error) {
            if (ranks.count() == 1) {
                throw;
            }
            failure = fmt::format("rank {}: {}", ranks.own(), error.what());
        }
        agree_to_go_on(ranks, failure);
    } catch (const RankFailure&) {
        if (ranks.own() == 0) {
            throw;
        }
    }
    return ranks.own() == 0;
}

} // namespace cleat::cli
