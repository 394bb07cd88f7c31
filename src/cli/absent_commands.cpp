// Stands in for the commands that the build for Windows lacks.
#include "command.hpp"

#include <CLI/CLI.hpp>
#include <cleat/error.hpp>

namespace cleat::cli {
namespace {

[[noreturn]] void refuse_without_linux(const std::string& words) {
    throw Error{ErrorKind::system, "'cleat " + words + "' needs Linux",
                "run it on a machine with Linux, or in WSL"};
}

/// It fails before its arguments are looked at, so that the one complaint is about the system.
Action declare_absent(CLI::App& command) {
    command.description(command.get_description() + " (needs Linux)")
        ->preparse_callback([&command](std::size_t /*words*/) { refuse_without_linux(command.get_name()); });
    return {};
}

} // namespace

Action declare_capture(CLI::App& command) {
    return declare_absent(command);
}

Action declare_check(CLI::App& command) {
    return declare_absent(command);
}

Action declare_compare(CLI::App& command) {
    return declare_absent(command);
}

Action declare_explain(CLI::App& command) {
    return declare_absent(command);
}

Action declare_replay(CLI::App& command) {
    return declare_absent(command);
}

Action declare_trace(CLI::App& command) {
    return declare_absent(command);
}

void rerun_under_checker(const CLI::App& command) {
    refuse_without_linux(command.get_name() + " --check");
}

bool has_checks_inside_kernels() {
    return false;
}

} // namespace cleat::cli
