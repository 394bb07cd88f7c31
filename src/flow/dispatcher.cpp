#include "flow/dispatcher.hpp"

#include "core/access.hpp"
#include "core/parallel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <numeric>

namespace cleat::detail {
namespace {

enum class Blame {
    device,
    caller,
    unknown ///< as for source that does not build: it was the device's fault if another one gets through
};

Blame blame_for(const Error& error) {
    if (error.kind() == ErrorKind::device || error.kind() == ErrorKind::memory) {
        return Blame::device;
    }
    return Access::is_kind_inferred(error) ? Blame::unknown : Blame::caller;
}

class Dispatcher {
public:
    Dispatcher(const TeamState& team, const Job& job)
        : team_{team}, job_{job}, pacing_{job.workers}, shares_(team.devices().size()),
          failed_(team.devices().size()) {}

    std::vector<std::uint64_t> run() {
        run_in_parallel(job_.workers.size(), [this](std::size_t worker) { serve(worker); });
        if (ending_) {
            std::rethrow_exception(ending_);
        }
        for (const std::string& warning : warnings_if_done_) {
            team_.warn(warning);
        }
        return shares_;
    }

private:
    using Lock = std::unique_lock<std::mutex>;

    void serve(std::size_t worker) {
        try {
            work_until_done(worker);
        } catch (const HostFailure& failure) {
            end_with(failure.cause);
        } catch (...) {
            end_with(std::current_exception());
        }
    }

    void work_until_done(std::size_t worker) {
        if (!wait_until_called(worker)) {
            return;
        }
        std::optional<Portion> piece;
        try {
            const auto work = job_.prepare(job_.workers[worker]);
            while ((piece = take(worker))) {
                const auto start = std::chrono::steady_clock::now();
                work(*piece);
                const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
                record(worker, std::exchange(piece, {})->count, elapsed.count());
            }
        } catch (const Error& error) {
            if (blame_for(error) == Blame::caller || !hand_over(job_.workers[worker].device, piece, error)) {
                throw;
            }
        }
    }

    /// False if the job ends with the worker still in reserve.
    bool wait_until_called(std::size_t worker) {
        Lock lock{mutex_};
        if (pacing_.is_called(worker)) {
            return true;
        }
        const auto has_ended = [&] { return ending_ || (exhausted_ && redo_.empty() && in_flight_ == 0); };
        changed_.wait(lock, [&] { return has_ended() || pacing_.is_called(worker); });
        return !has_ended();
    }

    /// Waits while there is nothing for this worker but a failure elsewhere could still bring something.
    std::optional<Portion> take(std::size_t worker) {
        Lock lock{mutex_};
        while (!ending_ && !failed_[job_.workers[worker].device]) {
            const bool has_work = !redo_.empty() || !exhausted_;
            if (!has_work && in_flight_ == 0) {
                break;
            }
            const std::uint64_t size = has_work && !pulling_ ? pacing_.next_size(worker, remaining()) : 0;
            if (size == 0) {
                changed_.wait(lock);
            } else if (Portion piece = redo_.empty() ? cut_new(size, lock) : cut_redo(size);
                       piece.count != 0) {
                ++in_flight_;
                return piece;
            }
        }
        return std::nullopt;
    }

    Portion cut_new(std::uint64_t size, Lock& lock) {
        Portion piece{.first = next_};
        if (job_.pull) {
            pulling_ = true;
            lock.unlock();
            piece = on_host([&] { return job_.pull(piece.first, size); });
            lock.lock();
            pulling_ = false;
        } else {
            piece.count = std::min(size, *job_.count - next_);
        }
        next_ += piece.count;
        exhausted_ = piece.count < size || (!job_.pull && next_ == job_.count);
        changed_.notify_all();
        return piece;
    }

    Portion cut_redo(std::uint64_t size) {
        Portion& rest = redo_.back();
        Portion piece{rest.first, std::min(size, rest.count), rest.held};
        rest.first += piece.count;
        rest.count -= piece.count;
        if (rest.count == 0) {
            redo_.pop_back();
        }
        return piece;
    }

    std::optional<std::uint64_t> remaining() const {
        if (job_.pull) {
            return std::nullopt;
        }
        return std::accumulate(redo_.begin(), redo_.end(), *job_.count - next_,
                               [](std::uint64_t sum, const Portion& piece) { return sum + piece.count; });
    }

    void record(std::size_t worker, std::uint64_t size, double seconds) {
        const Lock lock{mutex_};
        --in_flight_;
        done_ += size;
        shares_[job_.workers[worker].device] += size;
        pacing_.finished(worker, size, seconds);
        changed_.notify_all();
        if (job_.progress && !ending_ &&
            !on_host([&] { return job_.progress(done_, job_.count.value_or(0)); })) {
            ending_ = std::make_exception_ptr(Cancelled{});
        }
    }

    /// Takes a failed device out of the job. False if no other is left.
    bool hand_over(std::size_t device, const std::optional<Portion>& piece, const Error& error) {
        const Lock lock{mutex_};
        const bool is_news = !failed_[device];
        failed_[device] = true;
        if (std::ranges::count(failed_, false) == 0) {
            return false;
        }
        if (piece) {
            --in_flight_;
            redo_.push_back(*piece);
        }
        for (std::size_t worker = 0; worker < job_.workers.size(); ++worker) {
            if (job_.workers[worker].device == device) {
                pacing_.leave(worker);
            }
        }
        changed_.notify_all();
        const std::string warning = fmt::format("'{}' failed, and the other devices do its share: {}",
                                                team_.devices()[device].info().name, error.what());
        if (is_news && blame_for(error) == Blame::device) {
            team_.warn(warning);
        } else if (is_news) {
            warnings_if_done_.push_back(warning);
        }
        return true;
    }

    void end_with(const std::exception_ptr& cause) {
        const Lock lock{mutex_};
        ending_ = ending_ ? ending_ : cause;
        changed_.notify_all();
    }

    const TeamState& team_;
    const Job& job_;
    std::mutex mutex_;
    std::condition_variable changed_;
    Pacing pacing_;
    std::uint64_t next_ = 0;
    std::uint64_t done_ = 0;
    std::size_t in_flight_ = 0;
    bool pulling_ = false;
    bool exhausted_ = false;
    std::vector<Portion> redo_;
    std::vector<std::uint64_t> shares_;
    std::vector<bool> failed_;
    std::vector<std::string> warnings_if_done_;
    std::exception_ptr ending_;
};

} // namespace

std::vector<std::uint64_t> dispatch(const TeamState& team, const Job& job) {
    require_not_forked();
    return Dispatcher{team, job}.run();
}

} // namespace cleat::detail
