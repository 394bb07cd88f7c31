// Hands the pieces of a job to workers as they become free, and a failed device's pieces to the others.
#pragma once

#include "flow/pacing.hpp"
#include "flow/team_state.hpp"

#include <exception>

namespace cleat::detail {

/// Elements that cannot be read twice, kept until their piece is done: an array of bytes for each input.
struct HeldElements {
    std::uint64_t first = 0;
    std::vector<std::vector<std::byte>> arrays;
};

struct Portion {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    std::shared_ptr<const HeldElements> held;
};

/// Carries an exception that is not the device's fault, so that no other device tries the piece again.
struct HostFailure {
    std::exception_ptr cause;
};

template <typename Call>
auto on_host(Call call) {
    try {
        return call();
    } catch (...) {
        throw HostFailure{std::current_exception()};
    }
}

struct Job {
    std::optional<std::uint64_t> count;
    /// If set, it makes the pieces, one call at a time: up to `most` elements, and none at the end.
    std::function<Portion(std::uint64_t first, std::uint64_t most)> pull;
    std::vector<WorkerPlan> workers;
    /// Called on each worker's thread, once.
    std::function<std::function<void(const Portion&)>(const WorkerPlan&)> prepare;
    Progress progress;
};

/// Runs the job to its end, and returns how much of it each device of the team did.
std::vector<std::uint64_t> dispatch(const TeamState& team, const Job& job);

} // namespace cleat::detail
