#include "check/kernels/launcher.hpp"

#include "base/status.hpp"
#include "check/kernels/compiling.hpp"
#include "check/twin/layout.h"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::check::kernels {
namespace {

/// The driver found fault with the launch itself, so no other twin would fare better.
class InvalidLaunch : public CannotCheck {
public:
    using CannotCheck::CannotCheck;
};

/// The best first. NVIDIA's assembler can run out of predicate registers in a twin with calls.
std::vector<Form> forms_for(twin::Selection wanted) {
    const auto plainest = [](twin::Selection selection) {
        return Form{.selection = selection, .group_in_local = false, .is_flat = true};
    };
    return {{.selection = wanted},
            {.selection = wanted, .is_flat = true},
            plainest(wanted),
            plainest({.uninitialized = wanted.uninitialized, .races = wanted.races}),
            plainest({.uninitialized = wanted.uninitialized, .barriers = wanted.barriers}),
            plainest({})};
}

std::string left_out(twin::Selection wanted, twin::Selection run) {
    std::vector<std::string_view> names;
    for (const auto& [member, name] :
         {std::pair{&twin::Selection::uninitialized, "uninitialized"},
          std::pair{&twin::Selection::races, "race"}, std::pair{&twin::Selection::barriers, "barrier"}}) {
        if (wanted.*member && !(run.*member)) {
            names.emplace_back(name);
        }
    }
    return fmt::format("{}", fmt::join(names, " or "));
}

/// Sharpens what the host's rules guess from a parameter's declaration.
void tell_uses(const twin::Twin& twin, Kernel& kernel) {
    for (const twin::Object& object : twin.objects) {
        if (memory_of(object, kernel) == nullptr || object.kind != twin::Object::Kind::memory) {
            continue;
        }
        Use& use = kernel.parameters.at(static_cast<std::size_t>(object.parameter)).use;
        if (!object.is_written) {
            use = object.is_read ? Use::reads : Use::none;
        } else if (use != Use::writes) {
            use = Use::may_write;
        }
    }
}

bool is_complete(const Launch& launch) {
    const Size3 local = launch.local.value_or(Size3{1, 1, 1});
    return launch.work_items() != 0 && local[0] * local[1] * local[2] - 1 < (1U << twin_lane_bits) &&
           std::ranges::all_of(launch.kernel->arguments, &Argument::is_set);
}

} // namespace

cl_int Launcher::launch(const Command& command, const Submission& submission, const Forward& forward) {
    Kernel& kernel = *command.launch->kernel;
    const Checks checks = model_.checks();
    const twin::Selection wanted{checks.has(Check::uninitialized), checks.has(Check::races),
                                 checks.has(Check::barriers)};
    const std::shared_ptr<Twins> twins = attached<Twins>(*kernel.program);
    std::string reason;
    for (const Form& form : is_complete(*command.launch) ? forms_for(wanted) : std::vector<Form>{}) {
        try {
            const BuiltTwin built = twins->get(sources_, rewriter_, model_.reporter(), command, form);
            for (const std::string& limit : launch_twin(built, command, submission, forward)) {
                model_.reporter().unchecked(kernel.name, limit);
            }
            if (const std::string missing = left_out(wanted, form.selection); !missing.empty()) {
                model_.reporter().unchecked(kernel.name, fmt::format("no {} check: {}", missing, reason));
            }
            return CL_SUCCESS;
        } catch (const InvalidLaunch& error) {
            reason = error.what();
            break;
        } catch (const std::exception& error) {
            reason = reason.empty() ? error.what() : reason;
        }
    }

    const cl_int status = forward(submission);
    if (status != CL_SUCCESS || command.launch->work_items() == 0) {
        return status;
    }
    model_.reporter().unchecked(kernel.name,
                                reason.empty() ? "the driver took a launch that looks invalid" : reason);
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        if (command.launch->may_write(index)) {
            Marks::forget(*kernel.arguments[index].memory());
        }
    }
    return status;
}

std::vector<std::string> Launcher::launch_twin(const BuiltTwin& built, const Command& command,
                                               const Submission& submission, const Forward& forward) {
    // The launch must not come to wait for a user event that it did not wait for before.
    std::shared_ptr<Workspace> workspace = attached<Workspace>(*command.queue);
    if (workspace->is_gated && command.queue->out_of_order && !has_ended(workspace->last_use.event.get())) {
        workspace = std::make_shared<Workspace>();
    }
    command.queue->attachment.reset(); // a failure leaves it in an unknown state

    Sequence sequence{command, submission};
    sequence.follow(workspace->last_use);
    PreparedLaunch prepared = prepare_launch(built, sequence, *workspace, marks_);
    cl_event event = nullptr;
    Submission twin_launch = sequence.submission();
    twin_launch.kernel = built.kernel.get();
    twin_launch.event = &event;
    if (const cl_int status = forward(twin_launch); status != CL_SUCCESS) {
        const std::string reason =
            "the driver refused to launch it with checks: " + base::describe_status(status);
        if (status == CL_OUT_OF_RESOURCES || status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
            status == CL_INVALID_WORK_GROUP_SIZE) {
            throw CannotCheck{reason};
        }
        throw InvalidLaunch{reason};
    }
    if (built.is_new) {
        watch_first_launch(model_.reporter(), command.queue->device, event);
    }
    if (submission.event != nullptr) {
        *submission.event = event;
        if (driver().clRetainEvent(event) != CL_SUCCESS) {
            return {"the driver failed after the launch"};
        }
    }
    note_writes(built, prepared, *command.launch->kernel);

    try {
        await_report(prepared, sequence, *workspace, own(event, driver().clReleaseEvent));
        workspace->last_use = sequence.last();
        workspace->is_gated = command.stamp.is_gated();
        command.queue->attachment = workspace;
    } catch (const CannotCheck& error) {
        prepared.limits.emplace_back(error.what());
    }
    for (const Weakening& weakening : prepared.weakenings) {
        model_.reporter().weakened(command.launch->kernel->name, weakening);
    }
    prepared.limits.insert(prepared.limits.end(), built.twin->limits.begin(), built.twin->limits.end());
    return prepared.limits;
}

void Launcher::await_report(const PreparedLaunch& prepared, Sequence& sequence, Workspace& workspace,
                            const Shared<cl_event>& launch) {
    sequence.continue_after(launch);
    const auto evaluate = [&model = model_, record = prepared.record,
                           report = workspace.fetch_report(sequence)] {
        *report.is_blank = !report_faults(model.reporter(), model.checks(), *record, *report.words);
    };
    results_.await(*sequence.command().queue,
                   {sequence.last().event, launch, evaluate, sequence.command().stamp.is_gated()});
}

void Launcher::note_writes(const BuiltTwin& built, const PreparedLaunch& prepared, Kernel& kernel) {
    tell_uses(*built.twin, kernel);
    for (std::size_t index = 0; index < built.twin->objects.size(); ++index) {
        const twin::Object& object = built.twin->objects[index];
        Memory* memory = memory_of(object, kernel);
        if (memory != nullptr && object.is_written && built.selection.uninitialized) {
            marks_.launched(*memory, {prepared.record, index, static_cast<std::int64_t>(memory->origin),
                                      std::max(object.widest_write, object.element_size)});
        } else if (memory != nullptr && object.is_written) {
            Marks::forget(*memory);
        }
    }
}

} // namespace cleat::check::kernels
