#include "check/report/collector.hpp"

#include "check/report/leaks.hpp"
#include "check/report/symbolizer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <unistd.h>
#include <utility>

namespace cleat::check {
namespace {

using Time = std::chrono::steady_clock;

/// Tells a site from others by as much of it as a report shows.
std::string identity_of(const Site& site) {
    constexpr std::size_t shown_frames = 4;
    std::vector<Frame> frames = own_frames(site);
    frames.resize(std::min(frames.size(), shown_frames));
    std::string identity;
    for (const Frame& frame : frames) {
        identity += place_of(frame) + '|' + frame.text + '|';
    }
    return identity;
}

/// The same message with other numbers is the same finding.
std::string identity_of(const Finding& finding) {
    std::string message = finding.message;
    bool is_quoted = false;
    std::erase_if(message, [&](char character) {
        is_quoted = is_quoted != (character == '\'');
        return !is_quoted && std::string_view{"0123456789,."}.find(character) != std::string_view::npos;
    });
    return fmt::format("{}|{}|{}", name_of(finding.rule), message,
                       finding.sites.empty() ? "" : identity_of(finding.sites.front()));
}

void announce(const std::string& text, const Finding& finding) {
    const std::vector<Frame> frames =
        finding.sites.empty() ? std::vector<Frame>{} : own_frames(finding.sites.front());
    std::fputs(
        fmt::format("cleat check: {}{}\n", text, frames.empty() ? "" : ", at " + place_of(frames.front()))
            .c_str(),
        stderr);
}

/// Tells somebody at a terminal, once, why nothing seems to happen.
class CompilerWait {
public:
    void watch(const std::vector<const JournalReader*>& processes) {
        constexpr std::chrono::seconds patience{3};
        const Time::time_point before = std::exchange(last_look_, Time::now());
        const bool is_compiling = std::ranges::any_of(processes, [](const JournalReader* process) {
            return static_cast<std::int64_t>(process->counter(compilations_counter)) > 0;
        });
        waited_ += is_compiling ? last_look_ - before : Time::duration{};
        if (waited_ > patience && std::exchange(may_tell_, false)) {
            std::fputs(
                "cleat check: waiting for the driver to compile the kernels with their checks; a first "
                "run can take minutes\n",
                stderr);
        }
    }

private:
    bool may_tell_ = isatty(STDERR_FILENO) != 0;
    Time::time_point last_look_ = Time::now();
    Time::duration waited_{};
};

class Collector final : public RunListener {
public:
    Collector(Report& report, Suppressions& suppressions) : report_{report}, suppressions_{suppressions} {}

    void receive(const JournalReader& process, Record record) override {
        if (auto* found = std::get_if<FindingRecord>(&record)) {
            const auto [index, is_new] =
                occurrence_indexes_.try_emplace({&process, found->count}, occurrences_.size());
            if (is_new) {
                occurrences_.push_back({&process, {}, Time::now()});
            }
            for (Site& site : found->finding.sites) {
                symbolizer_.resolve(site);
            }
            occurrences_[index->second].record = std::move(*found);
        } else if (auto* creation = std::get_if<CreationRecord>(&record)) {
            creations_.push_back({&process, std::move(*creation)});
        } else if (const auto* fact = std::get_if<FactRecord>(&record)) {
            note(*fact);
        }
    }

    void still_running(const std::vector<const JournalReader*>& processes) override {
        compiler_wait_.watch(processes);
        constexpr std::chrono::seconds patience{2}; // a short run gets its report alone
        for (; announced_ < occurrences_.size() && Time::now() - occurrences_[announced_].arrived > patience;
             ++announced_) {
            const Finding& finding = occurrences_[announced_].record.finding;
            if (finding.severity != Severity::note && !suppressions_.hides(finding) &&
                headlines_.insert(identity_of(finding)).second) {
                announce(headline_of(finding), finding);
            }
        }
        for (Creation& creation : creations_) {
            const LiveObjects live{*creation.process, creation.record};
            if (!live.is_alarming() || live.count < 10 * creation.announced_count) {
                continue;
            }
            creation.announced_count = live.count;
            if (const Finding finding = leak_finding(resolved(creation), live);
                !suppressions_.hides(finding)) {
                announce(fmt::format("a leak may be growing: {} not released so far",
                                     live.describe(creation.record.noun)),
                         finding);
            }
        }
    }

    void ended(const std::vector<const JournalReader*>& processes) override {
        report_.processes = processes.size();
        for (const JournalReader* process : processes) {
            report_.calls += process->counter(calls_counter);
            report_.processes_cut_short += process->counter(exiting_counter) == 0 ? 1U : 0U;
        }
        add_occurrences();
        add_leaks();
        report_.suppressed = std::erase_if(
            report_.findings, [&](const Finding& finding) { return suppressions_.hides(finding); });
        report_.unused_suppressions = suppressions_.unused();
        std::ranges::stable_sort(report_.findings, std::greater{}, &Finding::severity);
    }

private:
    struct Occurrence {
        const JournalReader* process;
        FindingRecord record;
        Time::time_point arrived;
    };

    struct Creation {
        const JournalReader* process;
        CreationRecord record;
        bool is_resolved = false;
        std::uint64_t announced_count = 0;
    };

    void note(const FactRecord& fact) {
        switch (fact.kind) {
        case FactRecord::Kind::device_used:
            report_.devices.insert(fact.subject);
            break;
        case FactRecord::Kind::kernel_unchecked:
            report_.unchecked[fact.subject].insert(fact.reason);
            [[fallthrough]];
        case FactRecord::Kind::kernel_launched:
            report_.kernels.insert(fact.subject);
            break;
        case FactRecord::Kind::kernel_weakened:
            report_.weakened[fact.subject].insert({fact.check, fact.reason});
            break;
        case FactRecord::Kind::function_unmodelled:
            report_.unmodelled_functions.insert(fact.subject);
            break;
        case FactRecord::Kind::own_call_failed:
        case FactRecord::Kind::checks_stopped:
            break; // run_program() lists these
        }
    }

    const CreationRecord& resolved(Creation& creation) {
        if (!std::exchange(creation.is_resolved, true)) {
            symbolizer_.resolve(creation.record.site);
        }
        return creation.record;
    }

    void add_occurrences() {
        std::map<std::string, std::size_t> indexes;
        for (const Occurrence& occurrence : occurrences_) {
            const auto [index, is_new] =
                indexes.try_emplace(identity_of(occurrence.record.finding), report_.findings.size());
            if (is_new) {
                report_.findings.push_back(occurrence.record.finding);
                report_.findings.back().count = 0;
            }
            report_.findings[index->second].count += occurrence.process->counter(occurrence.record.count);
        }
    }

    /// A process that did not reach its exit had no chance to release anything, so only growth counts there.
    void add_leaks() {
        std::map<std::string, std::size_t> indexes;
        std::vector<std::pair<const CreationRecord*, LiveObjects>> leaks;
        for (Creation& creation : creations_) {
            const LiveObjects live{*creation.process, creation.record};
            if (live.count == 0 || (creation.process->counter(exiting_counter) == 0 && !live.is_alarming())) {
                continue;
            }
            const CreationRecord& record = resolved(creation);
            const auto [index, is_new] =
                indexes.try_emplace(record.noun + identity_of(record.site), leaks.size());
            if (is_new) {
                leaks.emplace_back(&record, LiveObjects{});
            }
            leaks[index->second].second.add(live);
        }
        for (const auto& [record, live] : leaks) {
            report_.findings.push_back(leak_finding(*record, live));
        }
    }

    Report& report_;
    Suppressions& suppressions_;
    Symbolizer symbolizer_;
    CompilerWait compiler_wait_;
    std::vector<Occurrence> occurrences_;
    std::map<std::pair<const JournalReader*, CounterId>, std::size_t> occurrence_indexes_;
    std::size_t announced_ = 0;
    std::set<std::string> headlines_;
    std::vector<Creation> creations_;
};

} // namespace

Report check_program(const std::vector<std::string>& command, Checks checks, Suppressions suppressions) {
    Report report{.checks = checks};
    Collector collector{report, suppressions};
    report.end = run_program(command, checks, collector);
    return report;
}

} // namespace cleat::check
