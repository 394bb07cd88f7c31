#include "compute_options.hpp"
#include "cli/values/values.hpp"

#include <CLI/CLI.hpp>

namespace cleat::cli {

std::shared_ptr<const ComputeOptions> declare_compute_options(CLI::App& command) {
    auto options = std::make_shared<ComputeOptions>();
    command.add_flag("--json", options->json, "Print the result as JSON");
    command
        .add_option("--device", options->device,
                    "An index from 'cleat devices', part of a name, gpu, cpu or all (default: CLEAT_DEVICE, "
                    "or the best)")
        ->type_name("DEVICE");
    command
        .add_option_function<std::string>(
            "--memory-limit",
            [options](const std::string& text) {
                options->memory_limit = parse_bytes("--memory-limit", text);
            },
            "The memory to use at most on each device, such as 64M")
        ->type_name("SIZE");
    return options;
}

} // namespace cleat::cli
