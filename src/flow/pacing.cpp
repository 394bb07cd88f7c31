#include "flow/pacing.hpp"

#include <algorithm>

namespace cleat::detail {
namespace {

/// Long enough to hide the cost of starting a piece, short enough for progress and cancellation.
constexpr double piece_seconds = 0.02;

/// Below this much timed work, a speed is mostly the latency of launches.
constexpr double reliable_seconds = 0.004;

} // namespace

Pacing::Pacing(const std::vector<WorkerPlan>& plans) {
    for (const WorkerPlan& plan : plans) {
        workers_.push_back({.plan = plan});
    }
}

std::uint64_t Pacing::next_size(std::size_t worker, std::optional<std::uint64_t> remaining) const {
    const Worker& self = workers_[worker];
    const auto least = static_cast<double>(self.plan.least);
    if (self.pieces < 2) {
        return self.plan.least;
    }
    if (self.timed_seconds > reliable_seconds && hinders_a_faster_device(self)) {
        return 0;
    }

    double size = static_cast<double>(self.last_size) * std::min(4.0, piece_seconds / self.last_seconds);
    if (!self.plan.on_host_cores && self.is_filling) {
        size = std::max(size, 2 * static_cast<double>(self.last_size));
    }
    double other_devices = 0;
    for (const Worker& other : workers_) {
        other_devices += other.plan.device != self.plan.device ? other.rate() : 0;
    }
    if (remaining && other_devices > 0) {
        const auto rest = static_cast<double>(*remaining);
        const bool is_fastest = std::ranges::max(workers_, {}, &Worker::rate).rate() == self.rate();
        if (!is_fastest && std::min(least, rest) / self.rate() > rest / other_devices) {
            return 0;
        }
        size = std::min(size, 0.5 * rest * self.rate() / (device_rate(self.plan.device) + other_devices));
    }
    size = std::max(size, self.filling_size);
    const auto multiples = static_cast<std::uint64_t>(std::clamp(size / least, 1.0, 0x1p62 / least));
    return std::min(multiples, self.plan.most / self.plan.least) * self.plan.least;
}

void Pacing::finished(std::size_t worker, std::uint64_t size, double seconds) {
    constexpr double fading = 0.75;
    Worker& self = workers_[worker];
    if (!self.plan.on_host_cores && self.is_filling && self.pieces >= 2 && seconds > piece_seconds) {
        // A GPU that is not full takes no longer for more work, however long one work-item runs.
        const double growth = static_cast<double>(size) / static_cast<double>(self.last_size);
        self.is_filling = growth > 1 && seconds < 0.8 * growth * self.last_seconds;
        self.filling_size = self.last_seconds > piece_seconds ? static_cast<double>(self.last_size) : 0;
    }
    self.last_size = size;
    self.last_seconds = std::max(seconds, 1e-9);
    if (self.pieces++ > 0) {
        self.timed_size = fading * self.timed_size + static_cast<double>(size);
        self.timed_seconds = fading * self.timed_seconds + self.last_seconds;
    }
}

double Pacing::device_rate(std::size_t device) const {
    double rate = 0;
    for (const Worker& worker : workers_) {
        rate += worker.plan.device == device ? worker.rate() : 0;
    }
    return rate;
}

/// A CPU device takes its cores from another CPU device, and delays the threads that feed a GPU.
bool Pacing::hinders_a_faster_device(const Worker& worker) const {
    const double own = device_rate(worker.plan.device);
    return worker.plan.on_host_cores && std::ranges::any_of(workers_, [&](const Worker& other) {
               return own < (other.plan.on_host_cores ? 0.5 : 0.05) * device_rate(other.plan.device);
           });
}

} // namespace cleat::detail
