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
        const bool may_meet_mappings =
            command.kind != Command::Kind::map && command.kind != Command::Kind::unmap;
        for (const Touch& touch : command.touches) {
            for (const Access& earlier : model_.pending(touch.memory).all()) {
                if (are_concurrent(earlier.stamp, command.stamp) && are_in_conflict(earlier, touch.access)) {
                    report_unordered(command, touch, earlier);
                }
            }
            if (touch.memory != nullptr && may_meet_mappings) {
                check_mappings(command, touch);
            }
        }
    }

private:
    void report_unordered(const Command& command, const Touch& touch, const Access& earlier) {
        const auto [first, second] = std::minmax(earlier.at, command.enqueued_at);
        model_.reporter().report(finding_key(RuleId::transfer_race, first, second), [&] {
            Finding finding = describe(command, touch);
            finding.message = fmt::format(
                "{} {} {} that {} {}, and nothing orders the two", touch.access.actor, verb_of(touch.access),
                touch.memory != nullptr ? "memory" : "host memory", earlier.actor, verb_of(earlier));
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
        for (const Mapping& mapping : root.mappings) {
            const Access host{.extent = mapping.extent, .writes = mapping.is_for_writing()};
            if (!are_in_conflict(host, touch.access) || command.stamp.is_gated()) {
                continue;
            }
            model_.reporter().report(
                finding_key(RuleId::transfer_race, command.enqueued_at, mapping.mapped_at), [&] {
                    Finding finding = describe(command, touch);
                    finding.message = fmt::format("{} {} memory that is mapped for {}", touch.access.actor,
                                                  verb_of(touch.access), host.writes ? "writing" : "reading");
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
