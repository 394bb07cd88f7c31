#include "base/units.hpp"
#include "check/rules/rules.hpp"

#include <fmt/format.h>

namespace cleat::check {
namespace {

class QueueBacklog final : public Rule {
public:
    explicit QueueBacklog(Model& model) : model_{model} {}

    void enqueued(const Command& command) override {
        constexpr std::uint64_t look_every = 500;
        constexpr std::uint64_t too_many = 10'000;
        const Queue& queue = *command.queue;
        if (queue.commands % look_every != 0 || command.blocking) {
            return;
        }
        const std::uint64_t backlog = queue.order.backlog();
        if (backlog <= too_many || backlog > too_many + look_every) {
            return;
        }
        model_.reporter().report(finding_key(RuleId::queue_backlog, queue.created_at), [&] {
            return Finding{
                .rule = RuleId::queue_backlog,
                .severity = Severity::warning,
                .message = fmt::format("more than {} commands were enqueued with no wait for any of them",
                                       base::with_commas(too_many)),
                .sites = {host_site("call", command.enqueued_at), creation_site(queue)},
                .help = "enqueuing only records a command, and the driver keeps each in memory until it "
                        "has run: call clFinish every thousand commands or so",
                .kernel = command.launch ? command.launch->kernel->name : ""};
        });
    }

private:
    Model& model_;
};

} // namespace

std::unique_ptr<Rule> make_queue_backlog_rule(Model& model) {
    return std::make_unique<QueueBacklog>(model);
}

} // namespace cleat::check
