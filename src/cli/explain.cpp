#include "check/report/rule_catalog.hpp"
#include "command.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <memory>

namespace cleat::cli {
namespace {

struct ExplainOptions {
    std::string rule;
    bool all = false;
};

int run_explain(const ExplainOptions& options) {
    if (options.all) {
        fmt::print("{}", check::explain_all_rules());
    } else if (const check::RuleEntry* chosen = check::find_rule(options.rule)) {
        fmt::print("{}", explain_rule(*chosen));
    } else {
        for (const check::RuleEntry& rule : check::rule_catalog()) {
            fmt::print("{:<19} {}\n", rule.name, rule.summary);
        }
    }
    return exit_done;
}

} // namespace

Action declare_explain(CLI::App& command) {
    const auto options = std::make_shared<ExplainOptions>();
    std::vector<std::string> names;
    for (const check::RuleEntry& rule : check::rule_catalog()) {
        names.emplace_back(rule.name);
    }
    CLI::Option* rule = command.add_option("rule", options->rule, "Without one, the rules are listed")
                            ->check(CLI::IsMember(names));
    command.add_flag("--all", options->all, "Explain every rule")->excludes(rule);
    return [options] { return run_explain(*options); };
}

} // namespace cleat::cli
