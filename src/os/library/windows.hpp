// What this layer's files for Windows share.
#pragma once

#include <windows.h>

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <system_error>

namespace cleat::os {

/// Lets other programs do with a file what they could on Linux.
inline constexpr DWORD share_everything = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

struct CloseOnExit {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseOnExit>;

/// What the system has to be given for a path. A long one needs \\?\ in front, unless the machine is set
/// otherwise.
std::wstring name_for_system(const std::filesystem::path& path);

/// Call it when a call on `path` has failed. Windows says only that it found nothing where a drive is missing
/// or a name is too long, so this gives GetLastError() those causes.
void sharpen_last_error(const std::filesystem::path& path);

/// INVALID_FILE_ATTRIBUTES on failure.
DWORD attributes_of(const std::filesystem::path& path);

/// Null on failure. A folder opens too.
Handle open_handle(const std::filesystem::path& path, DWORD access, DWORD sharing = share_everything,
                   DWORD disposition = OPEN_EXISTING, DWORD flags = FILE_FLAG_BACKUP_SEMANTICS);

/// Null unless the path is /dev/stdout or /dev/stderr. Windows has no names of its own for them.
std::FILE* standard_stream_named(const std::filesystem::path& path);

HANDLE handle_of(std::FILE* stream);

/// Whether the path is NUL, CON, \\.\pipe\name or the like. Merely opening a pipe would use it up.
bool names_device(const std::filesystem::path& path);

/// False if a file that exists is open elsewhere, or is not this user's to remove.
bool may_be_replaced(const std::filesystem::path& path);

/// An error of GetLastError(), whose message is in UTF-8.
std::error_code windows_error(DWORD code = GetLastError());

/// Repeats a step for a second while its file is open elsewhere: virus scanners and indexers look into every
/// new file. The step returns false, and leaves its cause to GetLastError().
std::error_code retry_while_in_use(const std::function<bool()>& step);

std::wstring to_wide(std::string_view utf8);
std::string to_narrow(std::wstring_view wide);

/// Calls a function that fills a buffer of the given size and returns the length, or else the size that it
/// needs. Empty on failure.
std::wstring text_from(const std::function<DWORD(wchar_t*, DWORD)>& fill);

} // namespace cleat::os
