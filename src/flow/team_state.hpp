#pragma once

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

    void warn(const std::string& message) const;

private:
    struct Member {
        std::mutex opening;
        std::optional<Queue> queue;
    };

    std::vector<Device> devices_;
    TeamOptions options_;
    std::deque<Member> members_;
};

} // namespace cleat::detail
