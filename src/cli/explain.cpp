#include "check/report/rule_catalog.hpp"
#include "check/report/status_catalog.hpp"
#include "command.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numeric>

namespace cleat::cli {
namespace {

struct ExplainOptions {
    std::string topic;
    bool all = false;
};

std::vector<std::string> rule_names() {
    std::vector<std::string> names;
    for (const check::RuleEntry& rule : check::rule_catalog()) {
        names.emplace_back(name_of(rule.id));
    }
    return names;
}

/// The letters to change, add or drop so that `typed` becomes some part of `name`.
std::size_t distance_to_part(std::string_view typed, std::string_view name) {
    std::vector<std::size_t> edits(typed.size() + 1); // by the length of a start of `typed`
    std::iota(edits.begin(), edits.end(), 0);
    std::size_t least = edits.back();
    for (const char letter : name) {
        std::size_t diagonal = 0;
        for (std::size_t length = 1; length < edits.size(); ++length) {
            const std::size_t changed = diagonal + (typed[length - 1] == letter ? 0 : 1);
            diagonal = edits[length];
            edits[length] = std::min({changed, edits[length] + 1, edits[length - 1] + 1});
        }
        least = std::min(least, edits.back());
    }
    return least;
}

/// The rules and statuses that a word comes nearest to, if any is near.
std::vector<std::string> nearest_topics(const std::string& word) {
    const std::string typed = CLI::detail::to_lower(word);
    std::vector<std::string> nearest;
    std::size_t least = typed.size() / 4 + 1;
    for (const std::vector<std::string>& names : {rule_names(), check::status_names()}) {
        for (const std::string& name : names) {
            const std::size_t distance = distance_to_part(typed, CLI::detail::to_lower(name));
            if (distance < least) {
                nearest = {name};
                least = distance;
            } else if (distance == least && !nearest.empty()) {
                nearest.push_back(name);
            }
        }
    }
    return nearest;
}

std::string objection_to(const std::string& topic) {
    constexpr std::size_t most_suggestions = 4;
    if (check::find_rule(topic) != nullptr || check::find_status(topic)) {
        return {};
    }
    const std::vector<std::string> nearest = nearest_topics(topic);
    return fmt::format("'{}' is no rule, and no failure that OpenCL defines; {}", topic,
                       nearest.empty() || nearest.size() > most_suggestions
                           ? "'cleat explain' lists the rules"
                           : fmt::format("did you mean {}?", fmt::join(nearest, " or ")));
}

int run_explain(const ExplainOptions& options) {
    if (options.all) {
        fmt::print("{}", check::explain_all_rules());
    } else if (const check::RuleEntry* chosen = check::find_rule(options.topic)) {
        fmt::print("{}", explain_rule(*chosen));
    } else if (const std::optional<int> status = check::find_status(options.topic)) {
        fmt::print("{}", check::explain_status(*status));
    } else {
        for (const check::RuleEntry& rule : check::rule_catalog()) {
            fmt::print("{:<19} {}\n", name_of(rule.id), rule.summary);
        }
    }
    return exit_done;
}

} // namespace

Action declare_explain(CLI::App& command) {
    const auto options = std::make_shared<ExplainOptions>();
    CLI::Option* topic =
        command
            .add_option(
                "rule", options->topic,
                "Or an OpenCL status, such as CL_INVALID_VALUE or -30. Without one, the rules are listed")
            ->check(objection_to, CLI::IsMember(rule_names()).get_description());
    command.add_flag("--all", options->all, "Explain every rule")->excludes(topic);
    return [options] { return run_explain(*options); };
}

} // namespace cleat::cli
