#pragma once

#include "apps/som/resources.hpp"
#include "apps/som/worker.hpp"

#include <mutex>

namespace cleat::som {

/// One map on all devices of all peers. With a single device, an epoch moves nothing to the host.
class Crew {
public:
    /// `passes` is how often it will go over the rows, the final match() included.
    Crew(Resources resources, Problem problem, std::vector<float> codebook, std::uint64_t passes);

    const std::vector<float>& codebook();

    /// If it throws, the codebook is as it was.
    void run_epoch(const WeightTable& table);

    /// Of all rows, those of the peers too.
    std::vector<Match> match();

private:
    struct Member {
        std::optional<Worker> worker;
        std::optional<Error> failure;
        bool has_codebook = false;
        std::uint64_t rows_done = 0; ///< in this pass
    };

    using Task = std::function<void(Worker&, RowRange, const Worker::BatchDone&)>;

    /// Runs `task` on the own rows, and returns the members that did them.
    std::vector<Member*> run_pass(const Task& task);
    Team::Work enlist(const Queue& queue, const Task& task);
    void report(std::uint64_t rows);
    Tallies total_tallies(const std::vector<Member*>& members) const;

    Resources resources_;
    Problem problem_;
    RowRange share_;
    WorkerOptions options_;
    std::vector<float> codebook_;
    Worker* newer_codebook_ = nullptr; ///< where codebook_ is out of date
    std::mutex mutex_;
    std::map<cl_command_queue, Member> members_;
    std::uint64_t rows_done_ = 0;
    std::uint64_t rows_to_do_;
};

} // namespace cleat::som
