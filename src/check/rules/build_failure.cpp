#include "base/source_lines.hpp"
#include "check/rules/rules.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <fstream>
#include <sstream>

namespace cleat::check {
namespace {

struct Diagnostic {
    Frame place;
    std::string message;
};

/// The first error of a log. Drivers write "FILE:2:17: error: TEXT" or "error: FILE:2:17: TEXT".
Diagnostic first_error(const std::string& log) {
    std::istringstream lines{log};
    for (std::string line; std::getline(lines, line);) {
        const std::string_view label =
            line.find("fatal error: ") != std::string::npos ? "fatal error: " : "error: ";
        const std::size_t word = line.find(label);
        if (word == std::string::npos) {
            continue;
        }
        line.erase(word, label.size());
        for (std::size_t colon = line.find(':'); colon != std::string::npos;
             colon = line.find(':', colon + 1)) {
            Frame place{.file = line.substr(0, colon)};
            if (std::sscanf(&line[colon], ":%u:%u", &place.line, &place.column) == 2) {
                const std::size_t text = line.find(": ", colon);
                return {place, text != std::string::npos ? line.substr(text + 2) : ""};
            }
        }
        return {{}, line};
    }
    return {};
}

/// The line of a source that its #line directives give this number and file. Before any, the file is "".
std::optional<std::string> line_of(const std::string& source, const std::string& file, std::uint32_t wanted) {
    std::istringstream lines{source};
    std::string current_file;
    std::uint32_t number = 1;
    for (std::string line; std::getline(lines, line);) {
        std::array<char, 1024> name{};
        std::uint32_t next = 0;
        if (std::sscanf(line.c_str(), " # line %u \"%1023[^\"]", &next, name.data()) > 0) {
            current_file = name[0] != '\0' ? name.data() : current_file;
            number = next;
        } else if (number++ == wanted && current_file == file) {
            return line;
        }
    }
    return std::nullopt;
}

/// Turns the driver's name for the source, often a temporary file, into one that means something.
Frame locate(Frame place, const Program& program) {
    std::optional<std::string> text = line_of(program.source, place.file, place.line);
    for (const Program::Header& header : program.headers) {
        if (!text && place.file.ends_with(header.name)) {
            place.file = header.name;
            text = line_of(header.source, "", place.line);
        }
    }
    if (!text) {
        const std::string on_disk = (std::ostringstream{} << std::ifstream{place.file}.rdbuf()).str();
        if (!on_disk.empty() && on_disk.find(program.source) == std::string::npos) {
            return place; // an included file, which the command reads
        }
        place.file = unnamed_source;
        text = line_of(program.source, "", place.line);
    }
    place.text = text.value_or("");
    return place;
}

class BuildFailure final : public Rule {
public:
    explicit BuildFailure(Model& model) : model_{model} {}

    void build_failed(const Call& call, const Program& program, const std::string& log) override {
        const Diagnostic error = first_error(base::apply_line_directives(log, program.source));
        model_.reporter().report(
            finding_key(RuleId::build_failure, call.stack(), error.message, error.place.line), [&] {
                Finding finding{.rule = RuleId::build_failure,
                                .message = fmt::format("{} failed{}{}", call.signature().name,
                                                       error.message.empty() ? "" : ": ", error.message),
                                .help = "the program can print this log itself: ask clGetProgramBuildInfo "
                                        "for CL_PROGRAM_BUILD_LOG"};
                if (error.place.line != 0) {
                    finding.sites.push_back({"source", "", {locate(error.place, program)}});
                }
                finding.sites.push_back(host_site("build", call.stack()));
                if (!program.options.empty()) {
                    finding.details.push_back({"options", program.options});
                }
                finding.details.push_back({"log", log.empty() ? "(the driver gave none)" : log});
                return finding;
            });
    }

private:
    Model& model_;
};

} // namespace

std::unique_ptr<Rule> make_build_failure_rule(Model& model) {
    return std::make_unique<BuildFailure>(model);
}

} // namespace cleat::check
