// What the commands that run a program share.
#pragma once

#include "base/output_file.hpp"
#include "check/report/launcher.hpp"
#include "command.hpp"

#include <CLI/CLI.hpp>

#include <string>
#include <vector>

namespace cleat::cli {

/// Declares `-- PROGRAM ARGS`. The arguments are no option's, because CLI11 would split "[a,b]" into two.
inline void add_program_words(CLI::App& command, std::vector<std::string>& words) {
    const CLI::Option* program =
        command.add_option("program")->description("The program and its arguments, after --")->required();
    command.prefix_command();
    command.final_callback([&command, &words, program] {
        words = command.remaining();
        if (!words.empty() && words.front() == "--") {
            words.erase(words.begin());
        } else if (!words.empty() && words.front().starts_with('-')) {
            throw CLI::ValidationError{words.front(),
                                       "no such option; the program's own options go after --"};
        }
        words.insert(words.begin(), program->results().front());
    });
}

/// The program's own status, unless that would pass off a run that cleat could not follow as a success.
inline int exit_status_of(const check::ProgramEnd& end) {
    return end.is_incomplete && end.status == 0 ? exit_failed : end.status;
}

/// Fails now, and not after a long run, if a file that was asked for cannot be written.
inline void probe_output(const std::string& path) {
    if (!path.empty() && !std::filesystem::is_fifo(path)) {
        const base::OutputFile never_committed{path};
    }
}

} // namespace cleat::cli
