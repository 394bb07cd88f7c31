#include "base/output_file.hpp"
#include "cli/values/values.hpp"
#include "command.hpp"
#include "io/claims.hpp"
#include "os/commands/process.hpp"
#include "os/library/paths.hpp"
#include "outline.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <iostream>
#include <map>
#include <new>
#include <system_error>

namespace cleat::cli {
namespace {

struct Subcommand {
    const char* name;
    const char* summary;
    Action (*declare)(CLI::App&);
};

const std::initializer_list<Subcommand> subcommands = {
    {"devices", "List the OpenCL devices, the best first", declare_devices},
    {"doctor", "Find out whether OpenCL works here, and if not, why", declare_doctor},
    {"sum", "Add up the numbers in a file, exactly", declare_sum},
    {"dot", "Take the dot product of two files, exactly", declare_dot},
    {"run", "Run a kernel on files, with no host code", declare_run},
    {"carve", "Simulate a milling job, or a sphere's path through a grid of points", declare_carve},
    {"som", "Train a self-organizing map, or place rows on one", declare_som},
    {"check", "Run an OpenCL program and name its bugs", declare_check},
    {"trace", "Run an OpenCL program and show what kept its devices busy", declare_trace},
    {"compare", "Run an OpenCL program, and each of its launches again on a reference", declare_compare},
    {"capture", "Run an OpenCL program and save one launch as a folder", declare_capture},
    {"replay", "Run a captured launch, with no program", declare_replay},
    {"explain", "Explain a rule of cleat check, or an OpenCL status", declare_explain},
    {"ants", "Simulate an ant colony that lays trails to its food", declare_ants},
    {"mandelbrot", "Draw the Mandelbrot set, at any depth", declare_mandelbrot},
};

/// NVIDIA's driver gives a context eight hardware queues, and takes 0.15 s less to make and free two.
/// Commands that run a user's program leave that alone, and so does `som`, which computes while it uploads.
void shorten_driver_start(std::string_view command) {
    constexpr std::array<std::string_view, 6> needing_few{"sum", "dot", "run", "carve", "ants", "mandelbrot"};
    if (std::ranges::count(needing_few, command) != 0) {
        os::set_default_variable("CUDA_DEVICE_MAX_CONNECTIONS", "2");
    }
}

int report_wrong_usage(const CLI::App& app, const std::exception& error) {
    const auto chosen = app.get_subcommands();
    fmt::print(stderr, "error: {}\n  help: run 'cleat {}--help'\n", error.what(),
               chosen.empty() ? "" : chosen.front()->get_name() + " ");
    return exit_wrong_usage;
}

/// Throws if a command that runs a program was given an option that it does not have. The parser takes the
/// word after such an option for the program, and so finds fault with other words.
void reject_unknown_option(const CLI::App& command) {
    const std::vector<std::string> words = command.remaining();
    if (command.get_prefix_command() && !words.empty() && words.front() != "--" &&
        words.front().starts_with('-')) {
        throw CLI::ValidationError{words.front(), "no such option; the program's own options go after --"};
    }
}

void parse_words(CLI::App& app, int argc, char** argv) try {
    app.parse(argc, argv);
} catch (const CLI::Success&) {
    throw;
} catch (const CLI::ParseError&) {
    for (const CLI::App* command : app.get_subcommands()) {
        reject_unknown_option(*command);
    }
    throw;
}

/// Throws if anything that went to standard output has not arrived. `cause` is the errno of an earlier write.
void require_output_written(int cause) {
    cause = std::fflush(stdout) != 0 ? errno : cause;
    if (std::ferror(stdout) != 0 && stdout == os::standard_output()) { // otherwise it has only a summary
        throw std::system_error{cause, std::generic_category(), "cannot write to standard output"};
    }
}

int parse_and_run(int argc, char** argv) {
    CLI::App app{"OpenCL compute that is fast and never fails silently.", "cleat"};
    app.set_version_flag("--version", "cleat " CLEAT_VERSION);
    app.require_subcommand(0, 1);
    app.allow_windows_style_options(false); // a path may start with a slash there too
    std::map<const CLI::App*, Action> actions;
    for (const Subcommand& subcommand : subcommands) {
        CLI::App* parser = app.add_subcommand(subcommand.name, subcommand.summary);
        actions[parser] = subcommand.declare(*parser);
    }

    // For the build and for the completion scripts, which are installed with this very program.
    const std::vector<std::string> words{argv + 1, argv + argc};
    if (!words.empty() && (words[0] == "__manual" || words[0] == "__complete")) {
        const Outline outline = outline_of(app);
        fmt::print("{}", words[0] == "__manual" ? manual_of(outline)
                                                : completions_of(outline, std::span{words}.subspan(1)));
        return exit_done;
    }

    const io::ClaimScope claims;
    try {
        parse_words(app, argc, argv);
        if (app.get_subcommands().empty()) {
            std::cerr << app.help();
            return exit_wrong_usage;
        }
        shorten_driver_start(app.get_subcommands().front()->get_name());
        return actions.at(app.get_subcommands().front())();
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return report_wrong_usage(app, error);
    } catch (const BadValue& error) {
        return report_wrong_usage(app, error);
    } catch (const io::FileClash& clash) {
        fmt::print(stderr, "error: {}\n", clash.what());
        return exit_wrong_usage;
    } catch (const std::system_error& error) {
        require_output_written(error.code().value()); // fmt's message would not name the stream
        throw;
    }
}

} // namespace
} // namespace cleat::cli

int main(int argc, char** argv) {
    cleat::os::prepare_process(cleat::base::remove_unfinished_files);
    try {
        const int status = cleat::cli::parse_and_run(argc, argv);
        cleat::cli::require_output_written(errno);
        return status;
    } catch (const std::bad_alloc&) {
        std::fputs("error: out of host memory\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
    }
    return cleat::cli::exit_failed;
}
