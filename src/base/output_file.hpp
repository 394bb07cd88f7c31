#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace cleat::base {

/// A file that appears whole or not at all: it is written under another name and renamed by commit().
/// A device or a pipe, such as /dev/stdout, is written in place. Failures throw std::system_error.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    void commit();

private:
    [[noreturn]] void fail() const;
    void forget_temporary();

    std::filesystem::path path_;
    std::string temporary_; ///< empty when writing in place, and after commit()
    std::FILE* file_ = nullptr;
};

void write_whole_file(const std::filesystem::path& path, std::string_view bytes);

/// Removes what OutputFiles have written and not committed. It is for the handler of a signal that ends the
/// process.
void remove_unfinished_files() noexcept;

} // namespace cleat::base
