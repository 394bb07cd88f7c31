// transfer-race for CL_MEM_USE_HOST_PTR objects that lie over the same host memory. A device may keep a copy
// of each, and then one's writes undo the other's.
#include "check/rules/rules.hpp"

#include <fmt/format.h>

namespace cleat::check {
namespace {

class SharedHostArray final : public Rule {
public:
    explicit SharedHostArray(Model& model) : model_{model} {}

    void enqueued(const Command& command) override {
        for (const Touch& touch : command.touches) {
            const Memory* root = touch.memory != nullptr ? &touch.memory->root() : nullptr;
            if (root == nullptr || root->kind != ObjectKind::memory || root->host_address == 0) {
                continue;
            }
            if (command.kind == Command::Kind::map || command.kind == Command::Kind::read) {
                writes_.erase(root); // the host has fetched them
            } else if (touch.access.writes && command.kind != Command::Kind::unmap && !root->image &&
                       !refreshes(command, *root)) {
                note_write(command, *root, touch.access);
            }
        }
    }

    void released(const Object& object) override { writes_.erase(&object); }
    void lost_track() override { writes_.clear(); }

private:
    struct Write {
        std::shared_ptr<const Object> buffer;
        Range addresses;
        Access access;
    };

    /// A write from the buffer's own host memory only tells the device what that memory holds.
    static bool refreshes(const Command& command, const Memory& root) {
        return command.kind == Command::Kind::write && command.source && command.target &&
               command.source->extent.offset == root.host_address + command.target->extent.offset;
    }

    void note_write(const Command& command, const Memory& root, const Access& access) {
        const Range bytes = access.extent.hull();
        const Range addresses{root.host_address + bytes.begin, root.host_address + bytes.end};
        for (const auto& [other, earlier] : writes_) {
            if (other != &root && earlier.buffer->is_alive() && earlier.addresses.overlaps(addresses)) {
                model_.reporter().report(
                    finding_key(RuleId::transfer_race, root.created_at, other->created_at),
                    [&, &write = earlier] { return describe(command, root, access, write); });
            }
        }
        writes_[&root] = {model_.find(ObjectKind::memory, root.handle), addresses, access};
    }

    static Finding describe(const Command& command, const Memory& root, const Access& access,
                            const Write& earlier) {
        return {
            .rule = RuleId::transfer_race,
            .severity = Severity::warning,
            .message = fmt::format("{} and {} write two CL_MEM_USE_HOST_PTR buffers that lie over the same "
                                   "host memory",
                                   access.actor, earlier.access.actor),
            .sites = {host_site("call", command.enqueued_at),
                      host_site("earlier", earlier.access.at, "enqueued"), creation_site(root),
                      creation_site(*earlier.buffer)},
            .help =
                "a device may keep a copy of each, so that one's writes undo the other's: use one buffer, or "
                "give each its own memory",
            .kernel = std::string{access.kernel}};
    }

    Model& model_;
    std::map<const Object*, Write> writes_; ///< each buffer's last, until the host fetches it
};

} // namespace

std::unique_ptr<Rule> make_shared_host_array_rule(Model& model) {
    return std::make_unique<SharedHostArray>(model);
}

} // namespace cleat::check
