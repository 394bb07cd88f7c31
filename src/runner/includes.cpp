#include "runner/includes.hpp"

#include "io/claims.hpp"
#include "io/paths.hpp"

#include <set>
#include <sstream>
#include <vector>

namespace cleat::runner {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t longest_scanned_file = std::uintmax_t{64} << 20;

/// Also those in comments and under a false #if. A pipe is left unread, for the compiler.
std::vector<std::string> names_included_by(const fs::path& file) {
    const std::uint64_t size = io::size_of_file(file).value_or(0);
    std::istringstream lines{size > longest_scanned_file ? "" : io::head_of(file, size)};
    std::vector<std::string> names;
    for (std::string line; std::getline(lines, line);) {
        const std::size_t start = line.find_first_of("\"<", line.find("include", line.find('#')));
        if (start != std::string::npos) {
            names.push_back(line.substr(start + 1, line.find_first_of("\">", start + 1) - start - 1));
        }
    }
    return names;
}

/// MinGW finds no canonical name for a file on the network.
fs::path key_of(const fs::path& file) {
    std::error_code failure;
    const fs::path canonical = fs::canonical(file, failure);
    return failure ? file.lexically_normal() : canonical;
}

} // namespace

void note_sources_as_inputs(const fs::path& source) {
    std::set<fs::path> seen;
    for (std::vector pending{source}; !pending.empty();) {
        const fs::path file = std::move(pending.back());
        pending.pop_back();
        io::note_input(file.string());
        for (const std::string& name : names_included_by(file)) {
            for (const fs::path& folder : {file.parent_path(), source.parent_path(), fs::path{"."}}) {
                if (io::size_of_file(folder / name) && seen.insert(key_of(folder / name)).second) {
                    pending.push_back(folder / name);
                }
            }
        }
    }
}

} // namespace cleat::runner
