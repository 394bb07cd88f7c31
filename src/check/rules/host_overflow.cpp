#include "base/units.hpp"
#include "check/model/driver.hpp"
#include "check/rules/rules.hpp"
#include "image_request.hpp"

#include <fmt/format.h>

namespace cleat::check {
namespace {

class HostOverflow final : public Rule {
public:
    explicit HostOverflow(Model& model) : model_{model} {}

    cl_int screen(Call& call) override {
        if (call.command == nullptr) {
            if (call.has("host_ptr")) {
                screen_creation(call);
            }
            return CL_SUCCESS;
        }
        const Command& command = *call.command;
        if (command.source) {
            overflows(call, *command.source, "reads");
        }
        return command.target && overflows(call, *command.target, "writes") ? CL_INVALID_VALUE : CL_SUCCESS;
    }

private:
    void screen_creation(const Call& call) {
        const auto flags = call.get<cl_mem_flags>("flags");
        if ((flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0) {
            const auto pointer = call.get<std::uintptr_t>("host_ptr");
            const std::optional<ImageRequest> image = image_request(call);
            const Extent extent =
                image ? image->host_extent(pointer) : Extent{pointer, call.get<std::size_t>("size")};
            overflows(call, {nullptr, extent, preload().watch_block(pointer)},
                      (flags & CL_MEM_USE_HOST_PTR) != 0 ? "uses" : "reads");
        }
    }

    bool overflows(const Call& call, const Region& region, std::string_view verb) {
        const HeapBlock& block = region.block;
        const Range used = region.extent.hull();
        if (block.start == 0 || used.size() == 0 || used.end <= block.start + block.size) {
            return false;
        }
        model_.reporter().report(finding_key(RuleId::host_overflow, call.stack(), verb), [&] {
            Finding finding{
                .rule = RuleId::host_overflow,
                .message = fmt::format("{} {} {} past the end of a heap block", call.signature().name, verb,
                                       base::counted(used.end - block.start - block.size, "byte")),
                .sites = {host_site("call", call.stack()),
                          {"block",
                           base::format_bytes(block.size) + ", allocated",
                           {frame_at(block.allocated_by)}}},
                .details = {{std::string{verb}, describe_bytes(used, block.start) + " of the block"}},
                .help = "sizes and pitches are in bytes: make the block as large as the transfer, or "
                        "transfer less"};
            if (verb == "writes") {
                finding.details.push_back({"refused", "the call did not reach the driver"});
            }
            return finding;
        });
        return true;
    }

    Model& model_;
};

} // namespace

std::unique_ptr<Rule> make_host_overflow_rule(Model& model) {
    return std::make_unique<HostOverflow>(model);
}

} // namespace cleat::check
