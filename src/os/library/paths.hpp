// Naming, making and replacing files, where the standard library falls short.
#pragma once

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

namespace cleat::os {

/// In place of std::filesystem::absolute, which in MinGW turns \\server\share into a local folder.
std::filesystem::path absolute(const std::filesystem::path& path);

/// A folder as an OpenCL compiler has to be told of it.
std::string name_for_drivers(const std::filesystem::path& folder);

/// In place of std::filesystem::is_symlink, which in MinGW is never true.
bool is_link(const std::filesystem::path& path);

/// Where a symbolic link leads, whether or not there is a file. It stops at the name of an open descriptor,
/// such as /dev/fd/1.
std::filesystem::path follow_links(std::filesystem::path path);

/// Whether an output is added to what is there: a device, a pipe, or an open descriptor such as /dev/stdout.
bool is_written_in_place(const std::filesystem::path& path);

/// Where the process was told to send its standard output: stdout, until set_standard_output_aside().
std::FILE* standard_output();

/// Whether the path is /dev/stdout, or another name of that descriptor. In this layer, such a name means
/// standard_output().
bool names_standard_output(const std::filesystem::path& path);

/// Keeps standard_output() for one writer. What anyone else writes to stdout, drivers and child processes
/// included, then goes to standard error.
std::error_code set_standard_output_aside();

/// Opens an output that is written in place, and whose links have been followed. The result may be
/// standard_output() or stderr.
std::FILE* open_in_place(const std::filesystem::path& target, std::error_code& failure);

/// In place of std::ifstream's constructor, which on Windows takes no long name and loses the cause.
std::ifstream open_for_reading(const std::filesystem::path& path, std::error_code& failure);

/// Opens a file that does not exist yet, for writing.
std::FILE* create_file(const std::filesystem::path& path, std::error_code& failure);

/// Renames a file, over the one at `to` if there is one.
std::error_code replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// It is safe in a signal's handler, and for a file of create_file() that is still open.
void remove_file(const std::filesystem::path::value_type* path) noexcept;

} // namespace cleat::os
