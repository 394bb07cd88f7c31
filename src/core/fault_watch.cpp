#include "core/fault_watch.hpp"

#include "base/units.hpp"
#include "core/access.hpp"
#include "core/memory.hpp"

#include <fmt/format.h>

#include <cstring>

namespace cleat::detail {
namespace {

constexpr std::string_view reading_faults = "ask the device what its kernels found";

/// As bound.cl writes it.
struct FaultReport {
    std::uint64_t place;
    std::int64_t value;
    std::uint64_t limit;
};

FaultWatch::Slot cleared_slot(const Queue& queue) {
    FaultWatch::Slot slot{Region{queue, 1, sizeof(std::uint32_t)},
                          allocate_for_host(queue, sizeof(FaultReport))};
    const std::array<std::byte, sizeof(FaultReport)> zeros{};
    Access::write(queue, slot.claim, std::span{zeros}.first(sizeof(std::uint32_t)));
    Access::write(queue, slot.report, zeros);
    return slot;
}

Error error_from(const FaultText& text, const FaultReport& report) {
    const auto bits = static_cast<std::uint64_t>(report.value);
    const std::string value = report.value < 0 ? "-" + base::with_commas(0 - bits) : base::with_commas(bits);
    return {ErrorKind::usage,
            fmt::format(fmt::runtime(text.cause), text.subject, value, base::with_commas(report.limit)),
            std::string{text.help}};
}

} // namespace

FaultWatch::~FaultWatch() {
    if (tickets_ != 0 && !is_forked()) {
        drain(queue_.get()); // the last unmapping
    }
}

FaultWatch::Armed FaultWatch::arm(const Queue& queue, const std::vector<FaultText>& texts) {
    std::unique_lock lock{mutex_};
    if (!armed_ && clean_.empty()) {
        armed_ = cleared_slot(queue);
    } else if (!armed_) {
        armed_ = std::move(clean_.back());
        clean_.pop_back();
    }
    is_busy_ = true;
    const auto [known, is_new] = first_places_.try_emplace(texts, texts_.size() + 1);
    if (is_new) {
        texts_.insert(texts_.end(), texts.begin(), texts.end());
    }
    return {std::move(lock), *armed_, known->second};
}

void FaultWatch::verify() {
    if (is_busy_) {
        const std::scoped_lock lock{mutex_};
        map_armed(true);
        throw_up_to(tickets_);
    }
}

std::uint64_t FaultWatch::collect() {
    if (!is_busy_) {
        return 0;
    }
    const std::scoped_lock lock{mutex_};
    map_armed(false);
    // A program may make events and never wait for them.
    if (constexpr std::size_t most_collected = 16; collected_.size() > most_collected) {
        inspect_oldest();
    }
    return tickets_;
}

void FaultWatch::verify(std::uint64_t ticket) {
    if (ticket != 0) {
        const std::scoped_lock lock{mutex_};
        throw_up_to(ticket);
    }
}

void FaultWatch::map_armed(bool is_blocking) {
    if (!armed_) {
        return;
    }
    cl_event mapping = nullptr;
    cl_int status = CL_SUCCESS;
    void* report = driver().clEnqueueMapBuffer(
        queue_.get(), armed_->report.native(), is_blocking ? CL_TRUE : CL_FALSE, CL_MAP_READ, 0,
        sizeof(FaultReport), 0, nullptr, is_blocking ? nullptr : &mapping, &status);
    check(status, reading_faults);
    collected_.push_back(
        {++tickets_, *std::exchange(armed_, std::nullopt), Owned<cl_event>{mapping}, report});
}

void FaultWatch::throw_up_to(std::uint64_t ticket) {
    while (!collected_.empty() && collected_.front().ticket <= ticket) {
        inspect_oldest();
    }
    const std::optional<Found> due =
        found_ && found_->ticket <= ticket ? std::exchange(found_, std::nullopt) : std::nullopt;
    is_busy_ = armed_ || found_ || !collected_.empty();
    if (due) {
        throw due->error;
    }
}

void FaultWatch::attach(Event& event, std::uint64_t ticket) {
    if (ticket != 0) {
        Access::watch_faults(event, shared_from_this(), ticket);
    }
}

void FaultWatch::inspect_oldest() {
    Collected oldest = std::move(collected_.front());
    collected_.pop_front();
    if (cl_event mapping = oldest.mapping.get()) {
        check(driver().clWaitForEvents(1, &mapping), reading_faults);
    }
    FaultReport report{};
    std::memcpy(&report, oldest.report, sizeof report);
    check(driver().clEnqueueUnmapMemObject(queue_.get(), oldest.slot.report.native(), oldest.report, 0,
                                           nullptr, nullptr),
          reading_faults);
    if (report.place == 0) {
        clean_.push_back(std::move(oldest.slot));
    } else if (!found_) {
        found_ = Found{oldest.ticket, error_from(texts_.at(report.place - 1), report)};
    }
}

} // namespace cleat::detail
