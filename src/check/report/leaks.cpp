#include "check/report/leaks.hpp"

#include "base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::check {

LiveObjects::LiveObjects(const JournalReader& process, const CreationRecord& creation)
    : count{process.counter(creation.objects)}, bytes{process.counter(creation.bytes)},
      rounds{std::min(count, process.counter(creation.rounds))} {}

void LiveObjects::add(const LiveObjects& other) {
    count += other.count;
    bytes += other.bytes;
    rounds = std::max(rounds, other.rounds);
}

bool LiveObjects::is_growing() const {
    constexpr std::uint64_t rounds_that_make_a_loop = 10;
    return rounds >= rounds_that_make_a_loop;
}

bool LiveObjects::is_alarming() const {
    constexpr std::uint64_t many_objects = 100;
    constexpr std::uint64_t much_memory = 64 << 20;
    constexpr std::uint64_t very_much_memory = 1 << 30;
    return (is_growing() && (count >= many_objects || bytes >= much_memory)) ||
           (rounds >= 4 && bytes >= very_much_memory);
}

std::string LiveObjects::describe(const std::string& noun) const {
    return base::counted(count, noun) + (bytes > 0 ? " (" + base::format_bytes(bytes) + ")" : "");
}

Finding leak_finding(const CreationRecord& creation, const LiveObjects& live) {
    const bool grows = live.is_growing() || live.is_alarming();
    const std::string objects = live.describe(creation.noun);
    Finding finding{
        .rule = RuleId::leak,
        .severity = grows ? Severity::error : Severity::warning,
        .message = grows ? objects + " were created in a loop and never released"
                         : fmt::format("{} {} never released", objects, live.count == 1 ? "was" : "were"),
        .sites = {creation.site},
        .help =
            fmt::format("call {} once for the creation and once for each retain", creation.release_function),
        .count = live.count};
    if (creation.noun == "event") {
        finding.help = "call clReleaseEvent on each, or pass NULL where the event is not needed";
    } else if (grows) {
        finding.help = fmt::format("create them once before the loop, or call {} in every turn",
                                   creation.release_function);
    }
    return finding;
}

} // namespace cleat::check
