#include "io/output_folder.hpp"

#include "base/warning.hpp"
#include "io/output_file.hpp"
#include "io/paths.hpp"
#include "os/commands/files.hpp"
#include "os/library/paths.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::io {

namespace fs = std::filesystem;

OutputFolder::OutputFolder(fs::path path, std::string flag, FolderContents contents)
    : path_{std::move(path)}, flag_{std::move(flag)}, contents_{std::move(contents)} {
    make();
    lock();
    claim_names(path_, flag_, contents_.has_name);
    own_files();
}

OutputFolder::Hold::Hold() = default;

OutputFolder::Hold::~Hold() {
    for (; !made.empty(); made.pop_back()) {
        if (!os::is_link(made.back()) && os::kind_of(made.back()) == os::FileKind::directory) {
            std::ignore = os::remove_entry(made.back());
        }
    }
}

void OutputFolder::clear(const std::string& first, const std::string& kept) const {
    std::vector<fs::path> files = own_files();
    std::ranges::partition(files, [&](const fs::path& file) { return file.filename() == first; });
    for (const fs::path& entry : entries_of(path_)) {
        if (is_abandoned_output(entry)) {
            files.push_back(entry);
        }
    }
    for (const fs::path& file : files) {
        if (file.filename() != kept) {
            remove_output(file);
        }
    }
}

void OutputFolder::make() {
    if (const std::error_code failure = make_with_parents(path_)) {
        const os::FileKind kind = os::kind_of(path_);
        const bool is_device = kind == os::FileKind::device || kind == os::FileKind::pipe;
        throw Error{ErrorKind::system,
                    fmt::format("cannot make the folder '{}': {}", path_.string(),
                                is_device ? "that is the name of a device or a pipe" : failure.message()),
                    fmt::format("give {} another folder", flag_)};
    }
}

std::error_code OutputFolder::make_with_parents(const fs::path& folder) {
    if (const os::FileKind kind = os::kind_of(folder); kind != os::FileKind::absent) {
        return kind == os::FileKind::directory ? std::error_code{}
                                               : make_error_code(std::errc::not_a_directory);
    }
    std::error_code failure = os::make_folder(folder);
    if (const fs::path parent = folder.parent_path();
        failure == std::errc::no_such_file_or_directory && parent.has_relative_path()) {
        failure = make_with_parents(parent);
        failure = failure ? failure : os::make_folder(folder);
    }
    if (!failure) {
        hold_.made.push_back(folder);
    }
    return os::kind_of(folder) == os::FileKind::directory ? std::error_code{} : failure;
}

void OutputFolder::lock() {
    try {
        hold_.lock = std::make_unique<os::FolderLock>(path_);
    } catch (const std::system_error& error) {
        if (error.code() == std::errc::device_or_resource_busy) {
            hold_.made.clear();
            throw Error{fmt::format("another run is writing to the folder '{}'", path_.string()),
                        fmt::format("wait until it ends, or give {} another folder", flag_)};
        }
        base::warn(fmt::format("cannot lock the folder '{}', so start no other run into it: {}",
                               path_.string(), error.code().message()));
    }
}

std::vector<fs::path> OutputFolder::own_files() const {
    std::vector<fs::path> files;
    for (const fs::path& entry : entries_of(path_)) {
        const std::string name = os::comparable_name(entry);
        if (!contents_.has_name(name)) {
            continue;
        }
        if (os::is_link(entry) || !contents_.is_own(path_ / name)) {
            throw Error{fmt::format("'{}' would be replaced, and it is {}", entry.string(),
                                    os::is_link(entry) ? "a link to another file"
                                                       : "not a file that this command wrote"),
                        fmt::format("move it away, or give {} another folder", flag_)};
        }
        files.push_back(path_ / name);
    }
    return files;
}

} // namespace cleat::io
