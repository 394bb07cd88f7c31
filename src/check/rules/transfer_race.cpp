// Commands that nothing orders, and commands on mapped memory.
#include "check/rules/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::check {
namespace {

const char* verb_of(const Access& access) {
    return access.writes ? "writes" : "reads";
}

class TransferRace final : public Rule {
public:
    explicit TransferRace(Model& model) : model_{model} {}

    void enqueued(const Command& command) override {
        for (const Touch& touch : command.touches) {
            const PendingAccesses& pending = model_.pending(touch.memory);
            for (const Access& earlier : pending.all()) {
                if (are_concurrent(earlier.stamp, command.stamp) && !touch.access.ends_reading) {
                    check_pair(command, touch, earlier);
                }
            }
            if (pending.may_have_dropped_rival_of(command.stamp)) {
                weaken(touch.access, "no check of its order against the oldest of many pending commands");
            }
            if (touch.memory != nullptr && command.kind != Command::Kind::unmap) {
                check_mappings(command, touch);
            }
        }
    }

private:
    void weaken(const Access& access, const char* reason) {
        if (!access.kernel.empty()) {
            model_.reporter().weakened(std::string{access.kernel}, {Check::host, reason});
        }
    }

    void check_pair(const Command& command, const Touch& touch, const Access& earlier) {
        if (!are_in_conflict(earlier, touch.access)) {
            for (const Access* access : {&earlier, &touch.access}) {
                if (access->is_unsure && earlier.extent.overlaps(touch.access.extent)) {
                    weaken(*access, "nothing orders it with another use of its buffer, and it is not known "
                                    "whether it writes there");
                }
            }
        } else if (earlier.stamp.is_gated() || command.stamp.is_gated()) {
            for (const Access* access : {&earlier, &touch.access}) {
                weaken(*access, "no check of its order against a command that a user event holds back");
            }
        } else {
            report_unordered(command, touch, earlier);
        }
    }

    void report_unordered(const Command& command, const Touch& touch, const Access& earlier) {
        const auto [first, second] = std::minmax(earlier.at, command.enqueued_at);
        model_.reporter().report(finding_key(RuleId::transfer_race, first, second), [&] {
            Finding finding = describe(command, touch);
            finding.message = fmt::format(
                "{} {} {} that {} {}, and nothing orders the two", touch.access.actor, verb_of(touch.access),
                touch.memory != nullptr ? "memory" : "host memory", earlier.actor, verb_of(earlier));
            if (earlier.ends_reading) { // the host has most likely finished reading
                finding.severity = Severity::warning;
                finding.message =
                    fmt::format("{} writes memory that is mapped for reading until {} is complete, "
                                "and nothing orders the two",
                                touch.access.actor, earlier.actor);
            }
            finding.sites.insert(finding.sites.begin() + 1, host_site("earlier", earlier.at, "enqueued"));
            finding.help =
                fmt::format("{}: put the earlier command's event in the later one's wait list",
                            command.queue->out_of_order ? "an out-of-order queue keeps no order of its own"
                                                        : "queues run independently, even after clFlush");
            return finding;
        });
    }

    void check_mappings(const Command& command, const Touch& touch) {
        const Memory& root = touch.memory->root();
        if (root.kind == ObjectKind::svm && root.is_shared) { // fine-grained
            return;
        }
        const bool maps = command.kind == Command::Kind::map;
        for (const Mapping& mapping : root.mappings) {
            const Access host{.extent = mapping.extent, .writes = mapping.is_for_writing()};
            if (!are_in_conflict(host, touch.access) || command.stamp.is_gated() ||
                mapping.stamp.is_gated() || (maps && !(host.writes && touch.access.writes))) {
                continue;
            }
            model_.reporter().report(
                finding_key(RuleId::transfer_race, command.enqueued_at, mapping.mapped_at), [&] {
                    Finding finding = describe(command, touch);
                    finding.message = fmt::format("{} {} memory that is mapped for {}", touch.access.actor,
                                                  maps ? "maps for writing" : verb_of(touch.access),
                                                  host.writes ? "writing" : "reading");
                    finding.sites.insert(
                        finding.sites.begin() + 1,
                        host_site("mapped", mapping.mapped_at, describe_bytes(mapping.extent.hull()) + ","));
                    finding.help = "the host may be working on a copy: unmap the region before the command";
                    return finding;
                });
        }
    }

    static Finding describe(const Command& command, const Touch& touch) {
        Finding finding{.rule = RuleId::transfer_race, .sites = {host_site("call", command.enqueued_at)}};
        if (touch.memory != nullptr) {
            finding.sites.push_back(creation_site(*touch.memory));
        }
        if (command.launch) {
            finding.kernel = command.launch->kernel->name;
            finding.details.push_back({"launch", command.launch->describe()});
        } else if (touch.memory != nullptr) {
            finding.details.push_back(
                {verb_of(touch.access), describe_bytes(touch.access.extent.hull(), touch.memory->origin)});
        }
        return finding;
    }

    Model& model_;
};

} // namespace

std::unique_ptr<Rule> make_transfer_race_rule(Model& model) {
    return std::make_unique<TransferRace>(model);
}

} // namespace cleat::check
