#include "outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace cleat::cli {
namespace {

template <typename Named>
const Named* find_named(const std::vector<Named>& all, std::string_view name) {
    const auto found = std::ranges::find(all, name, &Named::name);
    return found == all.end() ? nullptr : &*found;
}

/// The answer's line for `word`, if that continues what was typed.
std::string offer(std::string_view typed, const std::string& word, std::string_view description = {}) {
    return word.starts_with(typed) ? fmt::format("{}\t{}\n", word, description) : "";
}

/// The value starts at typed[start], which is past the "=" of "--flag=value".
std::string offer_values(const Parameter& parameter, const std::string& typed, std::size_t start) {
    if (const std::size_t comma = typed.rfind(','); parameter.is_list && comma != std::string::npos) {
        start = comma + 1;
    }
    std::string offers;
    for (const std::string& choice : parameter.choices) {
        offers += offer(typed, typed.substr(0, start) + choice);
    }
    constexpr std::array kinds{"words\n", "files\n", "folders\n"};
    return kinds.at(static_cast<std::size_t>(parameter.path)) + offers;
}

std::string offer_flags(const Outline& command, const std::string& typed) {
    const std::size_t equals = typed.find('=');
    const Parameter* chosen = find_named(command.flags, typed.substr(0, equals));
    if (chosen != nullptr && equals != std::string::npos) {
        return offer_values(*chosen, typed, equals + 1);
    }
    std::string answer = "words\n";
    for (const Parameter& flag : command.flags) {
        answer += offer(typed, flag.name, flag.description);
    }
    return answer;
}

/// For a word that is no flag and no flag's value, after `given` others of its kind.
std::string offer_argument(const Outline& command, std::size_t given, const std::string& typed) {
    if (given < command.arguments.size()) {
        return offer_values(command.arguments[given], typed, 0);
    }
    if (command.subcommands.empty()) {
        return offer_flags(command, typed);
    }
    std::string answer = "words\n";
    for (const Outline& subcommand : command.subcommands) {
        answer += offer(typed, subcommand.name, subcommand.summary);
    }
    return answer;
}

} // namespace

std::string completions_of(const Outline& root, std::span<const std::string> words) {
    const Outline* command = &root;
    const Parameter* awaiting_value = nullptr;
    std::size_t given = 0;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::string& word = words[index];
        const bool is_flag = word.starts_with('-');
        if (command->runs_program && awaiting_value == nullptr && !is_flag) {
            return fmt::format("program {}\n", index);
        }
        if (index + 1 == words.size()) {
            if (awaiting_value != nullptr) {
                return offer_values(*awaiting_value, word, 0);
            }
            return is_flag ? offer_flags(*command, word) : offer_argument(*command, given, word);
        }
        if (awaiting_value != nullptr) {
            awaiting_value = nullptr;
        } else if (const Parameter* flag = find_named(command->flags, word)) {
            awaiting_value = flag->placeholder.empty() ? nullptr : flag;
        } else if (const Outline* subcommand = find_named(command->subcommands, word)) {
            command = subcommand;
        } else if (!is_flag || word == "-") {
            ++given;
        }
    }
    return offer_argument(root, 0, "");
}

} // namespace cleat::cli
