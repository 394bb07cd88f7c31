#include "core/access.hpp"
#include "flow/dispatcher.hpp"
#include "flow/team_state.hpp"

#include <limits>

namespace cleat {
namespace detail {

TeamState::TeamState(std::vector<Device> devices, TeamOptions options)
    : devices_{std::move(devices)}, options_{std::move(options)}, members_(devices_.size()) {
    if (devices_.empty()) {
        throw Error{ErrorKind::usage, "a team needs at least one device", "take them from Device::all()"};
    }
}

TeamState::TeamState(const Queue& queue) : TeamState{{queue.device()}, {}} {
    members_.front().queue = queue;
}

const Queue& TeamState::queue(std::size_t device) {
    Member& member = members_.at(device);
    const std::scoped_lock lock{member.opening};
    if (!member.queue) {
        member.queue.emplace(Context{devices_[device], {.memory_limit = options_.memory_limit}},
                             options_.queue);
    }
    return *member.queue;
}

std::uint64_t TeamState::free_memory(std::size_t device) {
    Member& member = members_.at(device);
    const std::scoped_lock lock{member.opening};
    if (member.queue) {
        return member.queue->context().memory_limit() - member.queue->context().memory_in_use();
    }
    return std::min(devices_[device].info().memory, options_.memory_limit.value_or(UINT64_MAX));
}

std::optional<Reserve> TeamState::reserve(std::size_t device, std::uint64_t bytes_per_index) const {
    std::optional<Reserve> reserve = members_.at(device).reserve;
    if (reserve) {
        reserve->rate = bytes_per_index == 0 ? std::numeric_limits<double>::infinity()
                                             : reserve->rate / static_cast<double>(bytes_per_index);
    }
    return reserve;
}

void TeamState::warn(const std::string& message) const {
    if (options_.warn) {
        options_.warn(message);
    } else {
        detail::warn(message);
    }
}

} // namespace detail

Team::Team(const std::vector<Device>& devices, const TeamOptions& options)
    : state_{std::make_shared<detail::TeamState>(devices, options)} {}

Team::Team(const Queue& queue) : state_{std::make_shared<detail::TeamState>(queue)} {}

const std::vector<Device>& Team::devices() const {
    return state_->devices();
}

std::vector<std::uint64_t> Team::split(std::uint64_t count, const std::function<Work(const Queue&)>& prepare,
                                       const SplitOptions& options) const {
    if (options.grain == 0) {
        throw Error{ErrorKind::usage, "cannot split a job with a grain of 0",
                    "the grain is the size of the smallest piece"};
    }
    detail::Job job{.count = count, .progress = options.progress};
    for (std::size_t device = 0; device < devices().size(); ++device) {
        const Device& member = devices()[device];
        const std::uint64_t least = options.least ? std::min(options.least(member), count) : 0;
        const std::uint64_t grains = least == 0 ? 1 : (least - 1) / options.grain + 1;
        const bool in_reserve = options.in_reserve && options.in_reserve(member);
        job.workers.push_back({.device = device,
                               .on_host_cores = member.info().kind == DeviceKind::cpu,
                               .least = grains * options.grain,
                               .reserve = in_reserve ? detail::Reserve{} : state_->reserve(device)});
    }
    job.prepare = [&](const detail::WorkerPlan& plan) {
        return [work = prepare(state_->queue(plan.device))](const detail::Portion& piece) {
            work(piece.first, piece.count);
        };
    };
    return detail::dispatch(*state_, job);
}

} // namespace cleat
