#include "flow/pacing.hpp"

#include <algorithm>

namespace cleat::detail {
namespace {

/// Long enough to hide the cost of starting a piece, short enough for progress and cancellation.
constexpr double piece_seconds = 0.02;

/// Below this much timed work, a speed is mostly the latency of launches.
constexpr double reliable_seconds = 0.004;

/// For how long each worker is timed under one lineup.
constexpr double trial_seconds = 0.015;

/// The work may change its nature, so the contest is held again after this long.
constexpr double settled_seconds = 5;

} // namespace

Pacing::Pacing(const std::vector<WorkerPlan>& plans) {
    for (const WorkerPlan& plan : plans) {
        workers_.push_back({.plan = plan,
                            .status = plan.reserve ? Status::in_reserve : Status::present,
                            .filling_size = plan.on_host_cores ? std::optional{0.0} : std::nullopt});
    }
    call_reserves_if_alone();
}

std::uint64_t Pacing::next_size(std::size_t worker, std::optional<std::uint64_t> remaining) {
    Worker& self = workers_[worker];
    remaining_ = remaining;
    const std::uint64_t size = is_lined_up(self) && !hinders_a_faster_device(self) ? size_for(self) : 0;
    self.is_busy = size != 0;
    self.is_on_trial = self.pieces >= 2 && lineup_is_at_work();
    return size;
}

void Pacing::finished(std::size_t worker, std::uint64_t size, double seconds) {
    constexpr double fading = 0.75;
    Worker& self = workers_[worker];
    const TimedWork piece{static_cast<double>(size), std::max(seconds, 1e-9)};
    seek_filling_size(self, piece);
    self.is_busy = false;
    self.last = piece;
    if (self.pieces++ == 0) {
        return;
    }
    self.recent = {fading * self.recent.size + piece.size, fading * self.recent.seconds + piece.seconds};
    if (self.is_on_trial) {
        self.trial = {self.trial.size + piece.size, self.trial.seconds + piece.seconds};
        judge_trial();
    }
    call_reserves_if_overdue(piece.seconds);
}

void Pacing::leave(std::size_t worker) {
    workers_[worker].status = Status::gone;
    workers_[worker].is_busy = false;
    call_reserves_if_alone();
    contest_ = {};
    start_trial();
}

std::uint64_t Pacing::size_for(const Worker& self) const {
    const auto least = static_cast<double>(self.plan.least);
    if (self.pieces < 2) {
        return self.plan.least;
    }
    const double growth = std::clamp(piece_seconds / self.last.seconds, self.filling_size ? 0.0 : 2.0, 4.0);
    double size = self.last.size * growth;
    double other_devices = 0;
    double fastest = 0;
    for (const Worker& other : workers_) {
        const double rate = hinders_a_faster_device(other) ? 0 : rate_of(other);
        other_devices += other.plan.device != self.plan.device ? rate : 0;
        fastest = std::max(fastest, rate);
    }
    if (remaining_ && other_devices > 0) {
        const auto rest = static_cast<double>(*remaining_);
        const double rate = rate_of(self);
        if (rate < fastest && std::min(least, rest) / rate > rest / other_devices) {
            return 0;
        }
        size = std::min(size, 0.5 * rest * rate / (device_rate(self.plan.device) + other_devices));
    }
    size = std::max(size, self.filling_size.value_or(0));
    const auto multiples = static_cast<std::uint64_t>(std::clamp(size / least, 1.0, 0x1p62 / least));
    return std::min(multiples, self.plan.most / self.plan.least) * self.plan.least;
}

bool Pacing::is_lined_up(const Worker& worker) const {
    const Lineup side = worker.plan.on_host_cores ? Lineup::cpus : Lineup::gpus;
    return worker.status == Status::present &&
           (contest_.lineup() == Lineup::all || contest_.lineup() == side);
}

double Pacing::rate_of(const Worker& worker) const {
    return is_lined_up(worker) ? worker.recent.rate() : 0;
}

double Pacing::device_rate(std::size_t device) const {
    double rate = 0;
    for (const Worker& worker : workers_) {
        rate += worker.plan.device == device ? rate_of(worker) : 0;
    }
    return rate;
}

/// A CPU device takes its cores from another CPU device. Beside a far faster GPU, it is not worth a trial.
bool Pacing::hinders_a_faster_device(const Worker& worker) const {
    if (!worker.plan.on_host_cores || worker.recent.seconds <= reliable_seconds) {
        return false;
    }
    const double own = device_rate(worker.plan.device);
    return std::ranges::any_of(workers_, [&](const Worker& other) {
        return own < (other.plan.on_host_cores ? 0.5 : 0.05) * device_rate(other.plan.device);
    });
}

/// Whether just the sides that the lineup names have pieces, and are past their start-up.
bool Pacing::lineup_is_at_work() const {
    const auto is_at_work = [&](bool on_host_cores) {
        return std::ranges::any_of(workers_, [&](const Worker& worker) {
            return worker.plan.on_host_cores == on_host_cores && worker.is_busy && worker.pieces > 0;
        });
    };
    return is_at_work(true) == (contest_.lineup() != Lineup::gpus) &&
           is_at_work(false) == (contest_.lineup() != Lineup::cpus);
}

/// A GPU that is not full takes no longer for more work, however long one work-item runs. So its pieces
/// double until their time does too.
void Pacing::seek_filling_size(Worker& self, const TimedWork& piece) {
    if (self.filling_size || self.pieces < 2 || piece.seconds <= piece_seconds) {
        return;
    }
    const double growth = piece.size / self.last.size;
    if (growth <= 1 || piece.seconds >= 0.8 * growth * self.last.seconds) {
        self.filling_size = self.last.seconds > piece_seconds ? self.last.size : 0;
    }
}

void Pacing::judge_trial() {
    SideRates rates;
    double longest_piece = 0;
    for (const Worker& worker : workers_) {
        longest_piece = std::max(longest_piece, worker.last.seconds);
        if (!is_lined_up(worker) || hinders_a_faster_device(worker)) {
            continue;
        }
        if (worker.trial.seconds < (contest_.is_settled() ? settled_seconds : trial_seconds)) {
            return;
        }
        (worker.plan.on_host_cores ? rates.cpus : rates.gpus) += worker.trial.rate();
    }
    if (contest_.is_settled()) {
        contest_ = {};
    } else {
        const double seconds_left =
            remaining_ ? static_cast<double>(*remaining_) / (rates.cpus + rates.gpus) : settled_seconds;
        contest_.report(rates, seconds_left > 15 * longest_piece);
    }
    start_trial();
}

void Pacing::start_trial() {
    for (Worker& worker : workers_) {
        worker.is_on_trial = false;
        worker.trial = {};
    }
}

/// Several pieces in a row have to be slow, so that one stall opens no device. A job of unknown length is
/// read by one thread, which a second device would not speed up.
void Pacing::call_reserves_if_overdue(double seconds) {
    double rate = 0;
    for (const Worker& worker : workers_) {
        rate += is_lined_up(worker) ? worker.last.rate() : 0;
    }
    const auto rest = static_cast<double>(remaining_.value_or(0));
    for (Worker& worker : workers_) {
        if (worker.status != Status::in_reserve || worker.plan.reserve->rate == 0) {
            continue;
        }
        const bool is_overdue =
            rest > rate * (worker.plan.reserve->start_seconds + rest / worker.plan.reserve->rate);
        worker.overdue_seconds =
            is_overdue ? worker.overdue_seconds + std::min(seconds, piece_seconds / 2) : 0;
        if (worker.overdue_seconds >= 2 * piece_seconds) {
            worker.status = Status::present;
        }
    }
}

void Pacing::call_reserves_if_alone() {
    if (std::ranges::count(workers_, Status::present, &Worker::status) == 0) {
        for (Worker& worker : workers_) {
            worker.status = worker.status == Status::in_reserve ? Status::present : worker.status;
        }
    }
}

} // namespace cleat::detail
