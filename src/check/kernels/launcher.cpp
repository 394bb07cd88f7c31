#include "check/kernels/launcher.hpp"

#include "base/status.hpp"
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

struct Attempt {
    twin::Selection selection;
    bool may_use_local = true;
};

std::vector<Attempt> attempts_for(twin::Selection wanted) {
    return {{wanted, true},
            {wanted, false},
            {{wanted.uninitialized, wanted.races, false}, false},
            {{wanted.uninitialized, false, wanted.barriers}, false},
            {{}, false}};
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
    for (const Attempt& attempt :
         is_complete(*command.launch) ? attempts_for(wanted) : std::vector<Attempt>{}) {
        try {
            const BuiltTwin built =
                twins->get(sources_, rewriter_, command, attempt.selection, attempt.may_use_local);
            for (const std::string& limit : launch_twin(built, command, submission, forward)) {
                model_.reporter().unchecked(kernel.name, limit);
            }
            if (const std::string missing = left_out(wanted, attempt.selection); !missing.empty()) {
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
    if (submission.event != nullptr) {
        driver().clRetainEvent(event);
        *submission.event = event;
    }
    note_writes(built, prepared, *command.launch->kernel);

    try {
        await_report(prepared, sequence, own(event, driver().clReleaseEvent));
        workspace->last_use = sequence.last();
        workspace->is_gated = command.stamp.is_gated();
        command.queue->attachment = workspace;
    } catch (const CannotCheck& error) {
        prepared.limits.emplace_back(error.what());
    }
    prepared.limits.insert(prepared.limits.end(), built.twin->limits.begin(), built.twin->limits.end());
    return prepared.limits;
}

void Launcher::await_report(const PreparedLaunch& prepared, Sequence& sequence,
                            const Shared<cl_event>& launch) {
    const auto words = std::make_shared<std::array<std::uint32_t, twin_report_words>>();
    sequence.continue_after(launch);
    sequence.read(prepared.report, {0, sizeof(*words)}, words->data());
    results_.await(*sequence.command().queue,
                   {sequence.last().event, launch, [&model = model_, record = prepared.record, words] {
                        report_faults(model.reporter(), model.checks(), *record, *words);
                    }});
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
