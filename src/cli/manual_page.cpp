#include "outline.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::cli {
namespace {

/// Text that roff prints as it stands, so that flags and quotes can be pasted into a shell.
std::string roff(std::string_view text) {
    std::string escaped = text.starts_with('.') ? "\\&" : "";
    for (const char letter : text) {
        switch (letter) {
        case '\\':
            escaped += "\\e";
            break;
        case '-':
            escaped += "\\-";
            break;
        case '\'':
            escaped += "\\(aq";
            break;
        case '|':
            escaped += "|\\:"; // a long list of choices may break here
            break;
        default:
            escaped += letter;
        }
    }
    return escaped;
}

std::string synopsis_of(const Outline& command, const std::string& call) {
    std::string text = fmt::format(R"(\fB{}\fR [\fIoptions\fR])", roff(call));
    for (const Parameter& flag : command.flags) {
        if (flag.is_required) {
            text += fmt::format(R"( \fB{}\fR \fI{}\fR)", roff(flag.name), roff(flag.placeholder));
        }
    }
    if (command.runs_program) {
        return text + R"( \fB\-\-\fR \fIprogram\fR [\fIargument\fR...])";
    }
    for (const Parameter& argument : command.arguments) {
        const std::string name = fmt::format(R"(\fI{}\fR)", roff(argument.name));
        text += argument.is_required ? " " + name : " [" + name + "]";
    }
    return text;
}

std::string flag_entries(const Outline& command) {
    std::vector<std::string> groups;
    for (const Parameter& flag : command.flags) {
        if (std::ranges::count(groups, flag.group) == 0) {
            groups.push_back(flag.group);
        }
    }
    std::string text;
    for (const std::string& group : groups) {
        text += group == groups.front() ? "" : fmt::format(".PP\n{}:\n", roff(group));
        for (const Parameter& flag : command.flags) {
            if (flag.group == group && flag.name != "--help") {
                text += fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(flag.name),
                                    flag.placeholder.empty() ? "" : " \\fI" + roff(flag.placeholder) + "\\fR",
                                    roff(flag.description));
            }
        }
    }
    return text;
}

std::string sections_of(const Outline& parent, const std::string& parent_call) {
    std::string text;
    for (const Outline& command : parent.subcommands) {
        const std::string call = parent_call + " " + command.name;
        if (!command.subcommands.empty()) {
            text += sections_of(command, call);
            continue;
        }
        text += fmt::format(".SS {}\n{}\n.PP\n{}.\n", roff(call), synopsis_of(command, call),
                            roff(command.summary));
        for (const Parameter& argument : command.arguments) {
            text += fmt::format(".TP\n.I {}\n{}\n", roff(argument.name), roff(argument.description));
        }
        text += flag_entries(command);
    }
    return text;
}

} // namespace

std::string manual_of(const Outline& root) {
    return sections_of(root, root.name);
}

} // namespace cleat::cli
