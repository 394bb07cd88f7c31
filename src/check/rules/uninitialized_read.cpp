// The host reads back bytes that no command can have written.
#include "base/units.hpp"
#include "check/rules/rules.hpp"

#include <fmt/format.h>

namespace cleat::check {
namespace {

std::string describe_gap(const Memory& memory, Range gap) {
    if (!memory.image) {
        return describe_bytes(gap, memory.origin);
    }
    const ImageShape& shape = *memory.image;
    const std::uint64_t row = (gap.begin - memory.origin) / shape.row_pitch;
    return fmt::format("the pixels from ({}, {}, {})",
                       (gap.begin - memory.origin) % shape.row_pitch / shape.pixel_size,
                       row % shape.pixels[1], row / shape.pixels[1]);
}

Finding describe_read_back(const Command& command, const std::vector<Range>& gaps) {
    const Memory& memory = *command.source->memory;
    std::uint64_t unwritten = 0;
    for (const Range gap : gaps) {
        unwritten += gap.size();
    }
    const std::string others = gaps.size() > 1 ? " and " + base::counted(gaps.size() - 1, "more range") : "";
    return {.rule = RuleId::uninitialized_read,
            .severity = Severity::warning,
            .message = fmt::format("{} reads back {} that nothing wrote", command.function,
                                   base::counted(unwritten, "byte")),
            .sites = {host_site("call", command.enqueued_at), creation_site(memory)},
            .details = {{"unwritten", describe_gap(memory, gaps.front()) + others}},
            .help =
                "new device memory holds whatever was there before: write or fill it first, and check that "
                "the launch that should have written it succeeded"};
}

class UninitializedRead final : public Rule {
public:
    explicit UninitializedRead(Model& model) : model_{model} {}

    void enqueued(const Command& command) override {
        if (!suspects_.empty()) {
            settle_suspects(command);
        }
        const bool reads_back =
            command.kind == Command::Kind::read || (command.kind == Command::Kind::map && !command.target);
        if (!reads_back || command.read_back_is_checked || !command.source || !command.source->memory ||
            command.stamp.is_gated()) { // the command that writes them may be yet to come
            return;
        }
        const Memory& memory = *command.source->memory;
        const std::vector<Range> gaps = memory.root().written.gaps(command.source->extent);
        if (gaps.empty()) {
            return;
        }
        const std::uint64_t key =
            finding_key(RuleId::uninitialized_read, command.enqueued_at, memory.created_at);
        if (command.kind == Command::Kind::map && (memory.flags & CL_MEM_ALLOC_HOST_PTR) != 0 &&
            gaps.front() == command.source->extent.hull()) {
            suspects_.push_back({command.source->memory, key, describe_read_back(command, gaps)});
        } else {
            model_.reporter().report(key, [&] { return describe_read_back(command, gaps); });
        }
    }

private:
    /// A fresh buffer is often mapped only to get pinned memory. It was a read-back if it is unmapped before
    /// any transfer has used that memory.
    struct Suspect {
        std::shared_ptr<Memory> memory;
        std::uint64_t key = 0;
        Finding finding;
    };

    static bool is_staging_for(Memory& root, const Command& command) {
        for (const Touch& touch : command.touches) {
            for (const Mapping& mapping : root.mappings) {
                const Range mapped = Extent{to_word(mapping.pointer), mapping.extent.hull().size()}.hull();
                if (touch.memory == nullptr && mapped.overlaps(touch.access.extent.hull())) {
                    root.written.add(mapping.extent);
                    return true;
                }
            }
        }
        return false;
    }

    void settle_suspects(const Command& command) {
        std::erase_if(suspects_, [&](const Suspect& suspect) {
            if (command.kind == Command::Kind::unmap && command.source &&
                command.source->memory == suspect.memory) {
                model_.reporter().report(suspect.key, [&] { return suspect.finding; });
                return true;
            }
            return !suspect.memory->is_alive() || is_staging_for(suspect.memory->root(), command);
        });
    }

    Model& model_;
    std::vector<Suspect> suspects_;
};

} // namespace

std::unique_ptr<Rule> make_uninitialized_read_rule(Model& model) {
    return std::make_unique<UninitializedRead>(model);
}

} // namespace cleat::check
