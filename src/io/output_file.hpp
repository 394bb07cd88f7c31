#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace cleat::base {
class OutputFile;
}

namespace cleat::io {

/// An output of a command. It appears whole or not at all, with the mode of the file that it replaces,
/// and its owner and group where the system allows. Throws FileClash if that file is an input, and
/// std::system_error if it cannot be written.
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path);
    ~OutputFile();

    void write(std::string_view bytes);
    void commit();

private:
    std::unique_ptr<base::OutputFile> file_;
};

void write_whole_file(const std::filesystem::path& path, std::string_view bytes);

/// Whether this is the unfinished part of an output whose command was killed.
bool is_abandoned_output(const std::filesystem::path& path);

} // namespace cleat::io
