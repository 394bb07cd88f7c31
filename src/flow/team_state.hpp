#pragma once

#include "flow/pacing.hpp"

#include <cleat/team.hpp>

#include <deque>
#include <mutex>

namespace cleat::detail {

class TeamState {
public:
    TeamState(std::vector<Device> devices, TeamOptions options);
    explicit TeamState(const Queue& queue);

    const std::vector<Device>& devices() const { return devices_; }

    /// Opens the device at the first call. Opening one does not hold up the others.
    const Queue& queue(std::size_t device);

    /// The bytes that new buffers on a device may take in all, without opening it.
    std::uint64_t free_memory(std::size_t device);

    /// For all the team's jobs. The rate is in bytes of a stream.
    void keep_in_reserve(std::size_t device, Reserve reserve) { members_.at(device).reserve = reserve; }

    /// For a job that sends the device so many bytes for each index. With none, the bus is no limit.
    std::optional<Reserve> reserve(std::size_t device, std::uint64_t bytes_per_index = 0) const;

    void warn(const std::string& message) const;

private:
    struct Member {
        std::mutex opening;
        std::optional<Queue> queue;
        std::optional<Reserve> reserve;
    };

    std::vector<Device> devices_;
    TeamOptions options_;
    std::deque<Member> members_;
};

} // namespace cleat::detail
