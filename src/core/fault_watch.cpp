#include "core/fault_watch.hpp"

#include "base/units.hpp"
#include "core/access.hpp"
#include "core/memory.hpp"
#include "os/library/lifetimes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace cleat::detail {
namespace {

constexpr std::string_view reading_faults = "ask the device what its kernels found";

/// As bound.cl writes it.
struct FaultReport {
    std::uint64_t place;
    std::int64_t value;
    std::uint64_t limit;
};

using ThreadToken = std::weak_ptr<const void>;

/// Expires with its thread, whose id another may get. The static ones of an ending process have none.
ThreadToken this_thread_token() {
    struct Holder {
        std::shared_ptr<const void> token = std::make_shared<char>();
    };
    const Holder* const holder = os::object_of_thread<Holder>();
    return holder != nullptr ? holder->token : nullptr;
}

bool is_this_thread(const ThreadToken& token) {
    return !token.expired() && token.lock() == this_thread_token().lock();
}

} // namespace

/// A queue's spare slots, and the texts that its places stand for.
class FaultLedger {
public:
    explicit FaultLedger(std::shared_ptr<ResultMapper> mapper) : mapper_{std::move(mapper)} {}

    ResultMapper& mapper() const { return *mapper_; }

    FaultSlot take_clean(const Queue& queue) {
        if (std::optional<FaultSlot> spare = take_spare()) {
            return *std::move(spare);
        }
        FaultSlot slot{Region{queue, 1, sizeof(std::uint32_t)},
                       allocate_for_host(queue, sizeof(FaultReport))};
        const std::array<std::byte, sizeof(FaultReport)> zeros{};
        Access::write(queue, slot.claim, std::span{zeros}.first(sizeof(std::uint32_t)));
        Access::write(queue, slot.report, zeros);
        return slot;
    }

    std::uint64_t first_place_of(const std::vector<FaultText>& texts) {
        const std::scoped_lock lock{mutex_};
        const auto [known, is_new] = first_places_.try_emplace(texts, texts_.size() + 1);
        if (is_new) {
            texts_.insert(texts_.end(), texts.begin(), texts.end());
        }
        return known->second;
    }

    /// Keeps the slot if it is clean.
    std::optional<Error> judge(FaultSlot slot, const FaultReport& report) {
        const std::scoped_lock lock{mutex_};
        if (report.place == 0) {
            clean_.push_back(std::move(slot));
            return std::nullopt;
        }
        const FaultText& text = texts_.at(report.place - 1);
        const auto bits = static_cast<std::uint64_t>(report.value);
        const std::string value =
            report.value < 0 ? "-" + base::with_commas(0 - bits) : base::with_commas(bits);
        return Error{
            ErrorKind::usage,
            fmt::format(fmt::runtime(text.cause), text.subject, value, base::with_commas(report.limit)),
            std::string{text.help}};
    }

private:
    std::optional<FaultSlot> take_spare() {
        const std::scoped_lock lock{mutex_};
        const auto spare = std::ranges::find_if(
            clean_, [](const FaultSlot& slot) { return !slot.report.memory()->is_mapped(); });
        if (spare == clean_.end()) {
            return std::nullopt;
        }
        FaultSlot slot = std::move(*spare);
        clean_.erase(spare);
        return slot;
    }

    std::shared_ptr<ResultMapper> mapper_;
    std::mutex mutex_;
    std::vector<FaultSlot> clean_;
    std::map<std::vector<FaultText>, std::uint64_t> first_places_;
    std::vector<FaultText> texts_;
};

/// What the launches that shared one slot have found, once that is asked for.
class Verdict {
public:
    Verdict(std::shared_ptr<FaultLedger> ledger, FaultSlot slot, Arrival arrival)
        : ledger_{std::move(ledger)}, slot_{std::move(slot)}, has_arrived_{arrival == Arrival::at_once} {
        cl_event mapping = nullptr;
        cl_int status = CL_SUCCESS;
        report_ = ledger_->mapper().map(slot_.report, has_arrived_,
                                        arrival == Arrival::by_event ? &mapping : nullptr, status);
        check(status, reading_faults);
        mapping_.reset(mapping);
    }

    void note_arrival() { has_arrived_ = true; }

    /// Comes before fault(), under the watch's lock. The wait that was to bring the report may be another
    /// thread's, or may have failed.
    void make_awaitable() {
        if (!has_arrived_ && !mapping_) {
            cl_event marker = nullptr;
            check(driver().clEnqueueMarkerWithWaitList(ledger_->mapper().queue(), 0, nullptr, &marker),
                  reading_faults);
            mapping_.reset(marker);
        }
    }

    bool is_known() const { return is_known_; }

    const std::optional<Error>& fault() {
        const std::scoped_lock lock{mutex_};
        if (!is_known_) {
            if (!has_arrived_) {
                cl_event mapping = mapping_.get();
                check(driver().clWaitForEvents(1, &mapping), reading_faults);
            }
            FaultReport report{};
            std::memcpy(&report, report_, sizeof report);
            ledger_->mapper().release(slot_.report, report_);
            fault_ = ledger_->judge(std::move(slot_), report);
            is_known_ = true;
        }
        return fault_;
    }

private:
    std::shared_ptr<FaultLedger> ledger_;
    FaultSlot slot_;
    std::atomic<bool> has_arrived_;
    Owned<cl_event> mapping_;
    void* report_;
    std::mutex mutex_;
    std::atomic<bool> is_known_{false};
    std::optional<Error> fault_;
};

/// A verdict, and who on one queue has yet to hear of it.
class Suspicion {
public:
    Suspicion(std::shared_ptr<Verdict> verdict, std::vector<ThreadToken> unaware)
        : verdict_{std::move(verdict)}, unaware_{std::move(unaware)} {}

    const std::shared_ptr<Verdict>& verdict() const { return verdict_; }

    bool concerns_this_thread() {
        const std::scoped_lock lock{mutex_};
        return !is_heard_ || std::ranges::any_of(unaware_, is_this_thread);
    }

    bool is_settled() {
        const std::scoped_lock lock{mutex_};
        return verdict_->is_known() &&
               (!verdict_->fault() || (is_heard_ && std::ranges::all_of(unaware_, &ThreadToken::expired)));
    }

    const std::optional<Error>& hear() {
        const std::optional<Error>& fault = verdict_->fault();
        const std::scoped_lock lock{mutex_};
        is_heard_ = true;
        std::erase_if(unaware_, is_this_thread);
        return fault;
    }

private:
    std::shared_ptr<Verdict> verdict_;
    std::mutex mutex_;
    bool is_heard_ = false;
    std::vector<ThreadToken> unaware_;
};

void FaultCheck::verify() const {
    const Error* first = nullptr;
    for (const std::shared_ptr<Suspicion>& suspicion : suspicions_) {
        const std::optional<Error>& fault = suspicion->hear();
        first = first == nullptr && fault ? &*fault : first;
    }
    if (first != nullptr) {
        throw Error{*first};
    }
}

FaultWatch::FaultWatch(std::shared_ptr<ResultMapper> mapper)
    : ledger_{std::make_shared<FaultLedger>(std::move(mapper))} {}

FaultWatch::Armed FaultWatch::arm(const Queue& queue, const std::vector<FaultText>& texts) {
    std::unique_lock lock{mutex_};
    if (!armed_) {
        armed_ = ledger_->take_clean(queue);
    }
    if (std::ranges::none_of(launchers_, is_this_thread)) {
        std::erase_if(launchers_, std::mem_fn(&ThreadToken::expired));
        launchers_.push_back(this_thread_token());
    }
    is_busy_ = true;
    return {std::move(lock), *armed_, ledger_->first_place_of(texts)};
}

void FaultWatch::verify() {
    if (const std::shared_ptr<const FaultCheck> check = gather(Arrival::at_once)) {
        check->verify();
    }
}

void FaultWatch::verify_after(const std::function<void()>& wait) {
    std::shared_ptr<Verdict> asked;
    if (is_busy_) {
        const std::scoped_lock lock{mutex_};
        asked = disarm(Arrival::by_next_wait);
    }
    wait();
    if (asked) {
        asked->note_arrival();
    }
    verify();
}

std::shared_ptr<const FaultCheck> FaultWatch::collect() {
    return gather(Arrival::by_event);
}

void FaultWatch::inherit(const FaultCheck& check) {
    const std::scoped_lock lock{mutex_};
    for (const std::shared_ptr<Suspicion>& other : check.suspicions_) {
        if (std::ranges::find(pending_, other->verdict(), &Suspicion::verdict) == pending_.end()) {
            pending_.push_back(
                std::make_shared<Suspicion>(other->verdict(), std::vector{this_thread_token()}));
        }
    }
    is_busy_ = true;
}

std::shared_ptr<Verdict> FaultWatch::disarm(Arrival arrival) {
    if (!armed_) {
        return nullptr;
    }
    auto verdict = std::make_shared<Verdict>(ledger_, *armed_, arrival);
    pending_.push_back(std::make_shared<Suspicion>(verdict, std::exchange(launchers_, {})));
    armed_.reset();
    return verdict;
}

std::shared_ptr<const FaultCheck> FaultWatch::gather(Arrival arrival) {
    if (!is_busy_) {
        return nullptr;
    }
    const std::scoped_lock lock{mutex_};
    disarm(arrival);
    for (const std::shared_ptr<Suspicion>& suspicion : pending_) {
        suspicion->verdict()->make_awaitable();
    }
    // A program may make events and never wait for them.
    constexpr std::size_t most_unread = 16;
    for (std::size_t index = 0; index + most_unread < pending_.size(); ++index) {
        pending_[index]->verdict()->fault();
    }
    std::erase_if(pending_, std::mem_fn(&Suspicion::is_settled));
    is_busy_ = !pending_.empty();
    std::vector<std::shared_ptr<Suspicion>> own;
    std::ranges::copy_if(pending_, std::back_inserter(own), &Suspicion::concerns_this_thread);
    return own.empty() ? nullptr : std::make_shared<const FaultCheck>(std::move(own));
}

} // namespace cleat::detail
