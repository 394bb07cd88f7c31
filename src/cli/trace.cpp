#include "check/report/timeline.hpp"
#include "command.hpp"
#include "io/claims.hpp"
#include "io/output_file.hpp"
#include "program_options.hpp"

#include <fmt/format.h>

#include <memory>

namespace cleat::cli {
namespace {

struct TraceOptions {
    std::vector<std::string> program;
    std::string out;
};

int run_trace(const TraceOptions& options) {
    if (!options.out.empty()) {
        io::claim_output(options.out, "--out");
    }
    const check::Timeline timeline = check::trace_program(options.program);
    for (const std::string& failure : timeline.end.own_failures) {
        fmt::print(stderr, "warning: {}\n", failure);
    }
    if (timeline.calls == 0) {
        fmt::print(stderr, "cleat trace: no OpenCL call was seen\n  help: {}\n", check::no_call_help);
        return check::exit_no_opencl_call;
    }
    if (!options.out.empty()) {
        io::write_whole_file(options.out, format_trace_events(timeline));
    }
    fmt::print("{}", format_summary(timeline));
    return exit_status_of(timeline.end);
}

} // namespace

Action declare_trace(CLI::App& command) {
    const auto options = std::make_shared<TraceOptions>();
    command.add_option("--out", options->out, "Also write a timeline that Perfetto opens")
        ->type_name("FILE.json");
    add_program_words(command, options->program);
    return [options] { return run_trace(*options); };
}

} // namespace cleat::cli
