#include "base/units.hpp"
#include "check/rules/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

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

    /// The driver frees a buffer only when the commands that use it have run.
    void released(const Object& object) override {
        constexpr std::uint64_t worth_counting = 64 << 10;
        constexpr std::uint64_t too_much = 256 << 20;
        constexpr std::size_t enough_for_a_loop = 32;
        const Memory* root = root_that_goes_with(object);
        const std::uint64_t bytes = root != nullptr ? root->size : 0;
        if (bytes < worth_counting) {
            return;
        }
        const std::vector<Access>& uses = root->pending.all();
        if (uses.empty() || uses.back().stamp.is_complete()) {
            return;
        }
        held_.push_back({uses.back().stamp.tick, bytes});
        held_bytes_ += bytes;
        if (held_bytes_ > too_much && held_.size() >= enough_for_a_loop) {
            model_.reporter().report(finding_key(RuleId::queue_backlog, root->created_at),
                                     [&] { return describe_held(*root, uses.back()); });
            held_.clear();
            held_bytes_ = 0;
        }
    }

    void completed() override {
        std::erase_if(held_, [&](const Held& held) {
            held_bytes_ -= held.last_use.is_complete() ? held.bytes : 0;
            return held.last_use.is_complete();
        });
    }

    void lost_track() override { completed(); }

private:
    struct Held {
        Tick last_use;
        std::uint64_t bytes = 0;
    };

    /// The owner of the bytes, if nothing keeps it alive once this object has been released.
    static const Memory* root_that_goes_with(const Object& object) {
        if (object.kind != ObjectKind::memory || object.is_alive()) {
            return nullptr;
        }
        const auto* memory = static_cast<const Memory*>(&object);
        for (; memory->parent; memory = memory->parent.get()) {
            if (memory->parent->references > 0 || memory->parent->dependents > 1) {
                return nullptr;
            }
        }
        return memory;
    }

    Finding describe_held(const Object& latest, const Access& use) const {
        return {
            .rule = RuleId::queue_backlog,
            .severity = Severity::warning,
            .message = fmt::format("commands that nothing has waited for hold {} in {} that were released",
                                   base::format_bytes(held_bytes_), base::counted(held_.size(), "buffer")),
            .sites = {host_site("call", use.at), creation_site(latest),
                      host_site("released", latest.released_at)},
            .help =
                "a released buffer stays until its commands have run: use one buffer for all turns of the "
                "loop, or call clFinish every few turns",
            .kernel = std::string{use.kernel}};
    }

    Model& model_;
    std::vector<Held> held_;
    std::uint64_t held_bytes_ = 0;
};

} // namespace

std::unique_ptr<Rule> make_queue_backlog_rule(Model& model) {
    return std::make_unique<QueueBacklog>(model);
}

} // namespace cleat::check
