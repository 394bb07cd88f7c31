// Calls that fail, and calls that should have.
#include "base/status.hpp"
#include "base/units.hpp"
#include "check/rules/rules.hpp"
#include "violations.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::check {
namespace {

using Form = ParameterShape::Form;

Verdict mixed_contexts(const Call& call) {
    const Object* first = nullptr;
    using Objects = std::span<const std::shared_ptr<Object>>;
    for (const Objects objects :
         {Objects{call.objects}.first(call.arguments().size()), Objects{call.listed_objects}}) {
        for (const auto& object : objects) {
            if (!object || !object->context) {
                continue;
            }
            first = first != nullptr ? first : object.get();
            if (object->context != first->context) {
                return Violation{fmt::format("the {} and the {} belong to different contexts", first->noun(),
                                             object->noun()),
                                 "objects work only within the context that created them", true,
                                 object.get()};
            }
        }
    }
    return std::nullopt;
}

/// Drivers crash on many handles that are not theirs.
Verdict bad_handle(const Call& call, const Model& model) {
    const auto arguments = call.arguments();
    std::size_t listed = 0;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const ParameterShape& shape = call.signature().parameters[index];
        if (shape.kind == ObjectKind::device || arguments[index] == 0) {
            continue;
        }
        listed += shape.form == Form::handle_list ? arguments[index - 1] : 0;
        const bool is_single = shape.form == Form::handle;
        if (is_single ? !call.objects[index] : listed > call.listed_objects.size()) {
            return Violation{
                fmt::format("{}{} is not a live object of its type", is_single ? "" : "an entry of ",
                            shape.name),
                "check that the variable is set, and that the call that should have set it succeeded",
                !model.expects_foreign_objects()};
        }
    }
    return std::nullopt;
}

/// For a call that lists devices of a context, or of its program's.
Verdict too_many_devices(const Call& call) {
    const Object* subject = call.objects[0].get();
    const auto* listed = call.get<const cl_device_id*>("device_list");
    if (subject == nullptr || listed == nullptr) {
        return std::nullopt;
    }
    const Context* context =
        subject->kind == ObjectKind::context ? static_cast<const Context*>(subject) : subject->context.get();
    const auto count = call.get<cl_uint>("num_devices");
    if (context == nullptr || context->devices.empty() || count <= context->devices.size()) {
        return std::nullopt;
    }
    const auto is_known = [&](cl_device_id device) {
        return std::ranges::count(context->devices, device, &Device::handle) > 0 ||
               std::ranges::any_of(call.listed_objects,
                                   [&](const auto& one) { return one->handle == device; });
    };
    return Violation{fmt::format("num_devices is {}, and the context has {}", count,
                                 base::counted(context->devices.size(), "device")),
                     "it counts the entries of device_list, not their bytes",
                     !std::all_of(listed, listed + count, is_known), context};
}

/// It goes by what the program can know, so that it does not matter how far the device has come.
Verdict early_times(const Call& call) {
    const auto event = call.object<Event>("event");
    if (!event || event->is_user_event || event->stamp.is_complete()) {
        return std::nullopt;
    }
    return tolerated(
        "nothing has waited for the command, so it may not have finished yet",
        "a command has its times only once it is complete: call clWaitForEvents or clFinish first",
        event.get());
}

/// No driver has such a format, so asking for it is no way to learn what the device has.
Verdict malformed_format(const Call& call) {
    const auto* format = call.get<const cl_image_format*>("image_format");
    const auto is_type = [](cl_uint value) { return value >= CL_SNORM_INT8 && value < CL_MEM_OBJECT_BUFFER; };
    if (format == nullptr || (format->image_channel_order >= CL_R && !is_type(format->image_channel_order) &&
                              format->image_channel_data_type >= CL_SNORM_INT8)) {
        return std::nullopt;
    }
    return Violation{fmt::format("{:#x} and {:#x} are not a channel order and a channel type",
                                 format->image_channel_order, format->image_channel_data_type),
                     "the order comes first in a cl_image_format, as in {CL_RGBA, CL_FLOAT}"};
}

Verdict find_violation(const Call& call, const Model& model) {
    if (Verdict verdict = bad_handle(call, model)) {
        return verdict;
    }
    if (Verdict verdict = mixed_contexts(call)) {
        return verdict;
    }
    if (Verdict verdict = too_many_devices(call)) {
        return verdict;
    }
    if (Verdict verdict = malformed_format(call)) {
        return verdict;
    }
    if (call.api() == Api::clGetEventProfilingInfo) {
        return early_times(call);
    }
    const Object* subject = call.objects[0].get();
    const bool is_about_kernel = call.command != nullptr
                                     ? call.command->kind == Command::Kind::launch
                                     : subject != nullptr && (subject->kind == ObjectKind::kernel ||
                                                              subject->kind == ObjectKind::program);
    return is_about_kernel ? kernel_violation(call, model) : memory_violation(call);
}

/// For a call that failed: an argument that is missing, or a list that does not match its length.
Verdict missing_argument(const Call& call) {
    const auto arguments = call.arguments();
    const auto& shapes = call.signature().parameters;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const ParameterShape& shape = shapes[index];
        const bool is_needed =
            shape.form == Form::handle
                ? call.status() == CL_INVALID_DEVICE
                : shape.name == "ptr" || shape.name == "global_work_size" || shape.name == "pattern";
        if (is_needed && arguments[index] == 0) {
            return Violation{.cause = fmt::format("{} is NULL", shape.name), .is_null = true};
        }
        if (shape.form == Form::handle_list && (arguments[index] == 0) != (arguments[index - 1] == 0)) {
            return Violation{fmt::format("{} is {}, and {} is {}NULL", shapes[index - 1].name,
                                         arguments[index - 1], shape.name,
                                         arguments[index] == 0 ? "" : "not "),
                             "an empty list is 0 and NULL"};
        }
    }
    return std::nullopt;
}

Violation meaning_of_status(const Call& call, const Model& model) {
    switch (call.status()) {
    case CL_OUT_OF_HOST_MEMORY:
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return {fmt::format("memory ran out while the program's objects hold {}",
                            base::format_bytes(model.allocated_bytes())),
                "drivers allocate at first use, so the cause may be earlier: look for a leak or a backlog in "
                "this report"};
    case CL_OUT_OF_RESOURCES:
        return {fmt::format("the device gave up; the program's objects hold {}",
                            base::format_bytes(model.allocated_bytes())),
                "an earlier kernel may have left its buffers, or run into the watchdog, or need too many "
                "registers for "
                "its local size"};
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return {"a command that it waits for has failed",
                "ask each event for CL_EVENT_COMMAND_EXECUTION_STATUS"};
    case CL_INVALID_EVENT_WAIT_LIST:
        return {"an entry of the wait list is not an event", "a command that failed returns no event"};
    case CL_INVALID_BINARY:
        return {"the binary is not for this device and driver", "build from source again"};
    default:
        return {};
    }
}

/// Programs try a format to learn whether it is there. PoCL answers CL_INVALID_OPERATION where it is not.
Verdict missing_format(const Call& call) {
    const auto* format = call.get<const cl_image_format*>("image_format");
    if (format == nullptr ||
        (call.status() != CL_IMAGE_FORMAT_NOT_SUPPORTED && call.status() != CL_INVALID_OPERATION &&
         call.status() != CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)) {
        return std::nullopt;
    }
    return Violation{fmt::format("the device has no images of channel order {:#x} and type {:#x}",
                                 format->image_channel_order, format->image_channel_data_type),
                     "unless the program handles this, choose among those of clGetSupportedImageFormats"};
}

std::string list_arguments(const Call& call) {
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < call.arguments().size(); ++index) {
        const ParameterShape& shape = call.signature().parameters[index];
        const Word value = call.arguments()[index];
        if (shape.form == Form::other) {
            const bool is_code = shape.name.ends_with("flags") || shape.name.ends_with("_type") ||
                                 shape.name.ends_with("_mode") || shape.name == "param_name" ||
                                 shape.name == "properties";
            parts.push_back(is_code ? fmt::format("{} {:#x}", shape.name, value)
                                    : fmt::format("{} {}", shape.name, from_word<std::int64_t>(value)));
        } else if (value == 0 && shape.form == Form::pointer) {
            parts.push_back(fmt::format("{} NULL", shape.name));
        }
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

class ApiError final : public Rule {
public:
    explicit ApiError(Model& model) : model_{model} {}

    /// Reports before the call, which the driver may not survive.
    cl_int screen(Call& call) override {
        if (const cl_int refusal = screen_null_handles(call); refusal != CL_SUCCESS) {
            return refusal;
        }
        const Verdict verdict = find_violation(call, model_);
        if (!verdict || !verdict->is_certain) {
            return CL_SUCCESS;
        }
        const std::uint64_t key = key_of(call, *verdict);
        if (verdict->severity == Severity::error) {
            model_.reporter().report(key, [&] { return describe(call, "is not allowed", *verdict); });
        } else {
            call.on_success = [&reporter = model_.reporter(), key,
                               finding = describe(call, "may fail", *verdict, verdict->severity)] {
                reporter.report(key, [&] { return finding; });
            };
        }
        return CL_SUCCESS;
    }

    void failed(const Call& call) override {
        const Verdict verdict = find_violation(call, model_);
        const std::string outcome = call.api() == Api::clSVMAlloc
                                        ? "returned NULL"
                                        : "failed with " + base::describe_status(call.status());
        if (verdict && verdict->is_certain && verdict->severity == Severity::error) {
            model_.reporter().revise(key_of(call, *verdict),
                                     [&] { return describe(call, outcome, *verdict); });
            return;
        }
        model_.reporter().report(finding_key(RuleId::api_error, call.stack(), call.status(), kernel_of(call)),
                                 [&] {
                                     const Verdict format = missing_format(call);
                                     return format ? describe(call, outcome, *format, Severity::note)
                                                   : describe(call, outcome, likely_cause(call, verdict));
                                 });
    }

    void enqueued(const Command& command) override {
        if (!command.launch || command.launch->kernel->was_launched) {
            return;
        }
        const Kernel& kernel = *command.launch->kernel;
        for (const Parameter& parameter : kernel.parameters) {
            if (parameter.address_space == 0) {
                model_.reporter().weakened(
                    kernel.name, {Check::host, "the driver does not tell what its parameters take"});
            } else if (parameter.address_space == CL_KERNEL_ARG_ADDRESS_PRIVATE &&
                       parameter.value_size == 0 && !parameter.is_sampler) {
                model_.reporter().weakened(
                    kernel.name, {Check::host, fmt::format("the size of {} is not known", parameter.type)});
            }
        }
    }

private:
    /// Fails the call as the specification says. Some drivers crash instead.
    cl_int screen_null_handles(const Call& call) {
        for (std::size_t index = 0; index < call.arguments().size(); ++index) {
            const ParameterShape& shape = call.signature().parameters[index];
            if (call.arguments()[index] == 0 && shape.form == Form::handle &&
                shape.kind != ObjectKind::device) {
                const cl_int status = invalid_status_of(shape.kind);
                const Violation violation{.cause = fmt::format("{} is NULL", shape.name),
                                          .help = "check the status of the call that should have returned it",
                                          .is_null = true};
                model_.reporter().report(key_of(call, violation), [&] {
                    return describe(call, "failed with " + base::describe_status(status), violation);
                });
                return status;
            }
        }
        return CL_SUCCESS;
    }

    static std::string kernel_of(const Call& call) {
        const auto kernel = call.object<Kernel>("kernel");
        const auto* name = call.get<const char*>("kernel_name");
        return kernel ? kernel->name : std::string{name != nullptr ? name : ""};
    }

    /// The same fault with other numbers is the same finding.
    static std::uint64_t key_of(const Call& call, const Violation& violation) {
        std::string words = violation.cause;
        std::erase_if(words, [](char character) {
            return std::string_view{"0123456789,"}.find(character) != std::string_view::npos;
        });
        return finding_key(RuleId::api_error, call.stack(), kernel_of(call), words);
    }

    Violation likely_cause(const Call& call, const Verdict& suspicion) const {
        if (!call.cause.empty()) {
            return {call.cause};
        }
        if (Verdict missing = missing_argument(call)) {
            return *missing;
        }
        return suspicion ? *suspicion : meaning_of_status(call, model_);
    }

    static Finding describe(const Call& call, const std::string& outcome, const Violation& violation,
                            Severity severity = Severity::error) {
        Finding finding{.rule = violation.rule,
                        .severity = severity,
                        .message = fmt::format("{} {}", call.signature().name, outcome),
                        .sites = {host_site("call", call.stack())},
                        .help = violation.help,
                        .kernel = kernel_of(call),
                        .cause = violation.is_null ? finding_key(outcome, violation.cause) : 0};
        if (!violation.cause.empty()) {
            finding.message += ": " + violation.cause;
        } else if (std::string arguments = list_arguments(call); !arguments.empty()) {
            finding.details.push_back({"given", std::move(arguments)});
        }
        if (violation.object != nullptr) {
            finding.sites.push_back(creation_site(*violation.object));
        }
        return finding;
    }

    Model& model_;
};

} // namespace

std::unique_ptr<Rule> make_api_error_rule(Model& model) {
    return std::make_unique<ApiError>(model);
}

} // namespace cleat::check
