// cleat doctor.
#include "command.hpp"
#include "doctor/examination.hpp"
#include "json_text.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace cleat::cli {

Action declare_doctor(CLI::App& command) {
    const CLI::Option* json = command.add_flag("--json")->description("Print the findings as JSON");
    return [json] {
        Json findings = Json::array();
        const std::size_t working = doctor::examine([&](const doctor::Finding& finding) {
            const std::string_view status =
                std::array{"ok", "warning", "problem"}.at(static_cast<std::size_t>(finding.status));
            if (*json) {
                findings.push_back({{"status", status},
                                    {"topic", finding.topic},
                                    {"message", finding.message},
                                    {"help", finding.help}});
                return;
            }
            fmt::print("{:8} {}: {}\n", status, finding.topic, finding.message);
            if (!finding.help.empty()) {
                fmt::print("{:8} help: {}\n", "", finding.help);
            }
            std::fflush(stdout);
        });
        if (*json) {
            fmt::print("{}\n", json_text({{"working_devices", working}, {"findings", findings}}));
        } else if (working == 0) {
            fmt::print("\nNothing can compute here.\n");
        } else {
            fmt::print("\nOpenCL works here, on {} device{}.\n", working, working == 1 ? "" : "s");
        }
        return working == 0 ? exit_failed : exit_done;
    };
}

} // namespace cleat::cli
