#include "outline.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace cleat::cli {
namespace {

/// "random|pca|FILE" has the choices "random" and "pca", and names a file.
void interpret_placeholder(Parameter& parameter) {
    const std::vector<std::string> forms = CLI::detail::split(parameter.placeholder, '|');
    for (const std::string& form : forms) {
        if (form == "DIR" || form == "FOLDER") {
            parameter.path = PathKind::folder;
        } else if (form.find("FILE") != std::string::npos) {
            parameter.path = PathKind::file;
        } else if (forms.size() > 1) {
            parameter.choices.push_back(form);
        }
    }
}

std::string placeholder_of(const CLI::Option& option) {
    if (option.get_expected_max() == 0) {
        return "";
    }
    std::string type = option.get_type_name();
    if (const std::size_t brace = type.find('{'); brace != std::string::npos) { // CLI::IsMember's "{a,b}"
        std::ranges::replace(type, ',', '|');
        return type.substr(brace + 1, type.find('}') - brace - 1);
    }
    if (option.get_positional()) {
        return option.get_name();
    }
    return type.empty() ? "VALUE" : type;
}

Parameter parameter_of(const CLI::Option& option) {
    Parameter parameter{.name = option.get_name(),
                        .placeholder = placeholder_of(option),
                        .description = option.get_description(),
                        .group = option.get_group(),
                        .is_list = option.get_delimiter() == ',',
                        .is_required = option.get_required()};
    if (const std::string fallback = option.get_default_str(); !fallback.empty()) {
        parameter.description += fmt::format(" (default: {})", fallback);
    }
    interpret_placeholder(parameter);
    if (option.get_positional() && parameter.choices.empty() && parameter.path == PathKind::none) {
        parameter.path = PathKind::file;
    }
    return parameter;
}

} // namespace

Outline outline_of(const CLI::App& command) {
    const auto is_shown = [](const auto* part) { return !part->get_group().empty(); };
    Outline outline{.name = command.get_name(),
                    .summary = command.get_description(),
                    .runs_program = command.get_prefix_command()};
    for (const CLI::Option* option : command.get_options(is_shown)) {
        (option->get_positional() ? outline.arguments : outline.flags).push_back(parameter_of(*option));
    }
    for (const CLI::App* subcommand : command.get_subcommands(is_shown)) {
        outline.subcommands.push_back(outline_of(*subcommand));
    }
    return outline;
}

} // namespace cleat::cli
