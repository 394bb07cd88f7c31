#include "compute_options.hpp"
#include "base/environment.hpp"
#include "cli/values/values.hpp"
#include "flow/team_choice.hpp"
#include "io/claims.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace cleat::cli {

bool ComputeOptions::names_device() const {
    return !device.empty() || base::environment("CLEAT_DEVICE");
}

Team ComputeOptions::team_for_one_pass() const {
    return names_device() ? team() : detail::cpu_first_team(Device::all(), {.memory_limit = memory_limit});
}

Team ComputeOptions::team_for_large_pieces() const {
    const std::vector<Device> chosen = Device::select(device);
    const std::vector<Device> kept = detail::without_outclassed_cpus(chosen);
    for (const Device& one : chosen) {
        if (std::ranges::count(kept, one) == 0) {
            fmt::print(stderr, "note: '{}' is left out, since it would only hold up '{}'\n", one.info().name,
                       kept.front().info().name);
        }
    }
    return Team{kept, {.memory_limit = memory_limit}};
}

std::shared_ptr<const ComputeOptions> declare_compute_options(CLI::App& command) {
    auto options = std::make_shared<ComputeOptions>();
    const auto ask_for_json = [options] {
        options->json = true;
        io::share_standard_output();
    };
    command.add_flag_callback("--json", ask_for_json, "Print the result as JSON");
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
