// Keeps a command from writing over a file that it reads, or over another that it writes.
//
// Files are told apart by what they are and not by their names, so links and redirections change nothing.
// File notes each input, and OutputFile checks each output. A command calls claim_output() before its work,
// so that the refusal comes early.
#pragma once

#include <cleat/error.hpp>

#include <filesystem>
#include <functional>
#include <optional>

namespace cleat::os {
class OpenFile;
struct Permissions;
} // namespace cleat::os

namespace cleat::io {

/// One file has two uses.
class FileClash : public Error {
public:
    using Error::Error;
};

/// The extent of one command. The functions below keep no record outside it.
class ClaimScope {
public:
    ClaimScope();
    ClaimScope(const ClaimScope&) = delete;
    ClaimScope& operator=(const ClaimScope&) = delete;
    ~ClaimScope();
};

/// Notes an open file as an input. `name` is for messages. Throws FileClash if it is claimed as an output.
void note_input(const os::OpenFile& file, const std::string& name);

/// The same for whatever file is at `path`, now or later, which other code opens. "-" is standard input.
void note_input(const std::string& path);

/// Claims `path` for the output that `flag` asks for, and throws if it cannot be written. The output may
/// replace the input at `updated_input`, and no other. If it goes to standard output, all else that is
/// printed there goes to standard error from now on.
void claim_output(const std::filesystem::path& path, const std::string& flag,
                  const std::optional<std::string>& updated_input = {});

/// Keeps a later claim from moving what is printed on standard output: scripts look for it there.
void share_standard_output();

using NameFilter = std::function<bool(const std::string& name)>;

/// Claims every name in `folder` that passes the filter, whether or not such a file exists.
void claim_names(const std::filesystem::path& folder, const std::string& flag, const NameFilter& is_claimed);

/// Throws FileClash if writing `path` would destroy an input, or what went to a standard stream.
void require_replaceable(const std::filesystem::path& path);

/// Removes an earlier run's output.
void remove_output(const std::filesystem::path& path);

/// The permissions of the file at `path`, or else of the one that remove_output() took from there.
std::optional<os::Permissions> permissions_of_replaced(const std::filesystem::path& path);

} // namespace cleat::io
