#include "check/kernels/twins.hpp"

#include "base/environment.hpp"
#include "base/output_file.hpp"
#include "check/kernels/compiling.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::check::kernels {
namespace {

Target target_of(const Command& command) {
    return {static_cast<cl_context>(command.queue->context->handle), command.queue->device.handle};
}

std::uint64_t local_size_of(const twin::Object& object, const Kernel& kernel) {
    return object.parameter < 0 ? object.size
                                : kernel.arguments.at(static_cast<std::size_t>(object.parameter)).size;
}

bool fits_in_local(const twin::Twin& twin, twin::Selection selection, const Command& command) {
    constexpr std::uint64_t padding = 128; // what a driver may put between two arrays
    std::uint64_t bytes = group_bytes(twin, selection, *command.launch->kernel) + padding;
    for (const twin::Object& object : twin.objects) {
        bytes +=
            object.space == twin::Space::local ? local_size_of(object, *command.launch->kernel) + padding : 0;
    }
    return bytes <= command.queue->device.local_memory;
}

/// For those who want to see what runs.
void keep_copy(const twin::Twin& twin, const std::string& kernel, const std::string& options) {
    if (const auto folder = base::environment("CLEAT_TWIN_FOLDER")) {
        base::write_whole_file(std::filesystem::path{*folder} / (kernel + ".cl"),
                               fmt::format("//{}\n{}", options, twin.source));
    }
}

} // namespace

std::uint64_t group_bytes(const twin::Twin& twin, twin::Selection selection, const Kernel& kernel) {
    std::uint64_t bytes = twin.group_bytes;
    for (const twin::Object& object : twin.objects) {
        if (object.space == twin::Space::local && object.parameter >= 0) {
            bytes += twin::local_shadow_bytes(local_size_of(object, kernel),
                                              twin::local_traits(object, selection));
        }
    }
    return bytes;
}

Twins::Entry& Twins::rewritten(Sources& sources, const Rewriter& rewriter, const Command& command,
                               twin::Selection selection) {
    const std::string& name = command.launch->kernel->name;
    Entry& entry = entries_[{command.queue->device.handle, name, selection.uninitialized, selection.races,
                             selection.barriers}];
    if (entry.twin) {
        return entry;
    }
    try {
        twin::Request request = sources.request(source, target_of(command));
        request.kernel = name;
        request.selection = selection;
        entry.options = inherited_options(request.expansions.front().options);
        entry.compiler = compiler_traits(command.queue->device);
        entry.twin = std::make_shared<twin::Twin>(rewriter.make_twin(request));
    } catch (const CannotCheck& error) {
        entry.twin = std::make_shared<twin::Twin>(twin::Twin{.error = error.what()});
    }
    return entry;
}

BuiltTwin Twins::get(Sources& sources, const Rewriter& rewriter, Reporter& reporter, const Command& command,
                     Form form) {
    Entry& entry = rewritten(sources, rewriter, command, form.selection);
    const twin::Twin& twin = *entry.twin;
    Form fitting = form;
    fitting.group_in_local =
        form.group_in_local && twin.group_bytes != 0 && fits_in_local(twin, form.selection, command);
    const std::string options = launch_options(twin, command, entry.compiler, fitting);
    Shared<cl_kernel>& kernel = entry.kernels[options];
    std::string& failure = entry.failures.try_emplace(options, twin.error).first->second;
    const bool is_new = !kernel;
    try {
        if (is_new && failure.empty()) {
            const Compiling compiling{reporter};
            keep_copy(twin, command.launch->kernel->name, entry.options + options);
            kernel = build_kernel(target_of(command), twin.source, entry.options + options,
                                  command.launch->kernel->name);
        }
    } catch (const CannotCheck& error) {
        failure = error.what();
    }
    if (kernel) {
        return {entry.twin, kernel, form.selection, fitting.group_in_local, is_new};
    }

    bool& is_settled = macros_are_settled_[command.queue->device.handle];
    if (!std::exchange(is_settled, true) && sources.reconsider(source, target_of(command))) {
        is_settled = false;
        entries_.clear();
        return get(sources, rewriter, reporter, command, form);
    }
    throw CannotCheck{failure};
}

} // namespace cleat::check::kernels
