// The command line as plain data, from which the manual page and shell completion are made.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace cleat::cli {

enum class PathKind { none, file, folder };

/// A flag, or a positional argument.
struct Parameter {
    std::string name;
    std::string placeholder; ///< Stands for the value. A flag without a value has none.
    std::string description;
    std::string group;
    std::vector<std::string> choices;
    PathKind path = PathKind::none;
    bool is_list = false; ///< It takes several choices, with commas between them.
    bool is_required = false;
};

struct Outline {
    std::string name;
    std::string summary;
    std::vector<Parameter> arguments;
    std::vector<Parameter> flags;
    std::vector<Outline> subcommands;
    bool runs_program = false; ///< Its argument and all later words are another command line.
};

Outline outline_of(const CLI::App& command);

/// The subcommands and their flags, as roff for the man macros.
std::string manual_of(const Outline& root);

/// What the last of `words`, those after "cleat", may become. The first line is "words", "files",
/// "folders", or "program N" when another command line starts at words[N]. Each further line has a whole
/// word, a tab and its description. The scripts in packaging/completion read this.
std::string completions_of(const Outline& root, std::span<const std::string> words);

} // namespace cleat::cli
