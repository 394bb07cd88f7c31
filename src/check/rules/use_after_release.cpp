#include "check/rules/rules.hpp"

#include <fmt/format.h>

namespace cleat::check {
namespace {

class UseAfterRelease final : public Rule {
public:
    explicit UseAfterRelease(Model& model) : model_{model} {}

    cl_int screen(Call& call) override {
        const bool releases = call.signature().releases;
        for (std::size_t index = 0; index < call.arguments().size(); ++index) {
            const Object* object = call.objects[index].get();
            if (object != nullptr && (releases ? object->references == 0 : !object->is_alive())) {
                return refuse(call, *object, releases || (call.api() == Api::clSVMFree && index == 1));
            }
        }
        for (const auto& object : call.listed_objects) {
            if (!object->is_alive()) {
                return refuse(call, *object, false);
            }
        }
        return call.command != nullptr && call.command->launch ? screen_launch(call) : CL_SUCCESS;
    }

private:
    cl_int refuse(const Call& call, const Object& object, bool releases_again) {
        model_.reporter().report(
            finding_key(RuleId::use_after_release, call.stack(), object.created_at), [&] {
                const std::string_view function = call.signature().name;
                if (releases_again) {
                    return describe(
                        call, object,
                        fmt::format("{} releases {} a second time", function, with_article(object)),
                        "release once for the creation and once for each retain; a copy of a handle "
                        "is not a reference");
                }
                return describe(call, object,
                                fmt::format("{} uses {} that was released", function, with_article(object)),
                                "release it after its last use, or retain it for each owner");
            });
        return invalid_status_of(object.kind);
    }

    cl_int screen_launch(const Call& call) {
        const Kernel& kernel = *call.command->launch->kernel;
        for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
            const Argument& argument = kernel.arguments[index];
            if (!argument.object || argument.object->is_alive()) {
                continue;
            }
            model_.reporter().report(
                finding_key(RuleId::use_after_release, call.stack(), kernel.name, index), [&] {
                    Finding finding = describe(
                        call, *argument.object,
                        fmt::format("kernel '{}' is launched with {} for {} that was released", kernel.name,
                                    with_article(*argument.object), kernel.describe_parameter(index)),
                        "a kernel does not keep its arguments alive: release it after the last launch that "
                        "uses "
                        "it");
                    finding.sites.push_back(host_site("argument", argument.set_at, "set"));
                    finding.kernel = kernel.name;
                    return finding;
                });
            return CL_INVALID_KERNEL_ARGS;
        }
        return CL_SUCCESS;
    }

    static Finding describe(const Call& call, const Object& object, std::string message, std::string help) {
        return {.rule = RuleId::use_after_release,
                .message = std::move(message),
                .sites = {host_site("call", call.stack()), host_site("released", object.released_at),
                          creation_site(object)},
                .details = {{"refused", "the call did not reach the driver"}},
                .help = std::move(help)};
    }

    Model& model_;
};

} // namespace

std::unique_ptr<Rule> make_use_after_release_rule(Model& model) {
    return std::make_unique<UseAfterRelease>(model);
}

} // namespace cleat::check
