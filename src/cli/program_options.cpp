#include "program_options.hpp"

#include "base/environment.hpp"
#include "io/claims.hpp"
#include "os/library/paths.hpp"

#include <unistd.h>

#include <filesystem>
#include <span>

namespace cleat::cli {
namespace {

/// The file that starting `name` runs.
std::filesystem::path find_program(const std::string& name) {
    if (name.find('/') == std::string::npos) {
        for (const std::string& folder : CLI::detail::split(base::environment("PATH").value_or(""), ':')) {
            std::filesystem::path file = std::filesystem::path{folder} / name;
            if (access(file.c_str(), X_OK) == 0 && !std::filesystem::is_directory(file)) {
                return file;
            }
        }
    }
    return name;
}

/// What the program is seen to get: itself, standard input, and the files in its arguments, such as a script
/// or one that it is to make.
void note_inputs_of_program(const std::vector<std::string>& words) {
    io::note_input(find_program(words.front()).string());
    io::note_input("-");
    for (const std::string& word : std::span{words}.subspan(1)) {
        for (const std::string& path : {word, word.substr(word.find('=') + 1)}) {
            if (std::error_code absent;
                std::filesystem::is_regular_file(path, absent) || !std::filesystem::exists(path, absent)) {
                io::note_input(path);
            }
        }
    }
}

} // namespace

// The arguments are no option's, because CLI11 would split "[a,b]" into two.
void add_program_words(CLI::App& command, std::vector<std::string>& words) {
    const CLI::Option* program =
        command.add_option("program")->description("The program and its arguments, after --")->required();
    command.prefix_command();
    command.final_callback([&command, &words, program] {
        reject_unknown_option(command);
        words = command.remaining();
        if (!words.empty() && words.front() == "--") {
            words.erase(words.begin());
        }
        words.insert(words.begin(), program->results().front());
        note_inputs_of_program(words);
        io::share_standard_output();
    });
}

bool has_checks_inside_kernels() {
    return check::requested_checks().inside_kernels();
}

void rerun_under_checker(const CLI::App& command) {
    const std::string self = check::own_program();
    std::vector<std::string> words{self, "check", "--", self, command.get_name()};
    for (const CLI::Option* option : command.get_options()) {
        for (const std::string& value :
             option->get_name() == "--check" ? CLI::results_t{} : option->results()) {
            if (!option->get_positional()) {
                words.push_back(option->get_name());
            }
            if (option->get_expected_max() > 0) {
                words.push_back(value);
            }
        }
    }
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    dup2(fileno(os::standard_output()), STDOUT_FILENO); // the command claims its outputs anew
    execv(self.c_str(), arguments.data());
    throw std::system_error{errno, std::generic_category(), "cannot start " + self};
}

} // namespace cleat::cli
