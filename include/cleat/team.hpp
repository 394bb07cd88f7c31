#pragma once

#include <cleat/queue.hpp>

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cleat {

namespace detail {
class TeamState;
}

struct TeamOptions {
    /// For each device; see ContextOptions.
    std::optional<std::uint64_t> memory_limit;
    /// Is told when a device fails and the others take over. The default prints to standard error.
    std::function<void(const std::string&)> warn;
    /// For each device's queue.
    QueueOptions queue = {};
};

struct SplitOptions {
    /// Pieces start at multiples of this, and are at least this long except at the end.
    std::uint64_t grain = 1;
    /// The smallest piece that keeps a device busy, where that is more than a grain.
    std::function<std::uint64_t(const Device&)> least;
    Progress progress;
    /// Says which devices are neither opened nor given work, unless all the others fail.
    // NOLINTNEXTLINE(readability-redundant-member-init): without it, -Wextra warns callers who leave it out
    std::function<bool(const Device&)> in_reserve = {};
};

/// Devices of any platforms and speeds that share jobs, each taking the next piece as it finishes the last.
/// Copies refer to the same team.
class Team {
public:
    /// Does the indexes [first, first + count), and returns when their results are on the host.
    using Work = std::function<void(std::uint64_t first, std::uint64_t count)>;

    /// A device is opened when it first gets work.
    explicit Team(const std::vector<Device>& devices, const TeamOptions& options = {});
    explicit Team(std::initializer_list<Device> devices) : Team(std::vector(devices)) {}

    /// A team of one, so that whatever takes a team takes a queue too.
    Team(const Queue& queue);

    const std::vector<Device>& devices() const;

    /// Covers [0, count), and returns how many indexes each device did. Each device has a thread, which calls
    /// `prepare` once and the Work from it for each piece. If either throws an Error that may be its
    /// device's fault, the device leaves the job and the others redo its piece. The last device's Error, a
    /// wrong argument, or any other exception ends the job and is thrown as it is.
    std::vector<std::uint64_t> split(std::uint64_t count, const std::function<Work(const Queue&)>& prepare,
                                     const SplitOptions& options = {}) const;

private:
    friend detail::Access;

    std::shared_ptr<detail::TeamState> state_;
};

} // namespace cleat
