#include "os/library/windows.hpp"

#include "os/library/host.hpp"
#include "os/library/lifetimes.hpp"
#include "os/library/paths.hpp"
#include "os/library/shared_library.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <map>

namespace cleat::os {

namespace fs = std::filesystem;

namespace {

constexpr std::wstring_view verbatim_prefix = LR"(\\?\)";
constexpr std::wstring_view verbatim_network_prefix = LR"(\\?\UNC\)";
constexpr std::wstring_view device_prefix = LR"(\\.\)";
constexpr std::wstring_view network_prefix = LR"(\\)";

std::FILE* output_set_aside = nullptr;

class WindowsCategory final : public std::error_category {
public:
    const char* name() const noexcept override { return "windows"; }

    std::string message(int code) const override {
        switch (code) {
        case ERROR_SHARING_VIOLATION:
            return "another program has it open; close it there";
        case ERROR_INVALID_DRIVE:
            return "there is no such drive";
        case ERROR_FILENAME_EXCED_RANGE:
            return "the name of a file or folder may have at most 255 characters";
        case ERROR_INVALID_NAME:
            return R"(that is not a valid name; none may hold < > : " | ? or *)";
        default:
            return message_of_system(code);
        }
    }

private:
    static std::string message_of_system(int code) {
        std::array<wchar_t, 512> text{};
        const DWORD length = FormatMessageW(
            FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
            nullptr, static_cast<DWORD>(code), 0, text.data(), static_cast<DWORD>(text.size()), nullptr);
        std::string words = to_narrow({text.data(), length});
        words.erase(words.find_last_not_of(". \r\n") + 1);
        if (const std::size_t file = words.find("%1"); file != std::string::npos) {
            words.replace(file, 2, "it");
        }
        return words.empty() ? "error " + std::to_string(code) + " of Windows" : words;
    }
};

/// A failure is that of opening the handle.
std::FILE* stream_over(Handle handle, std::error_code& failure) {
    if (!handle) {
        failure = windows_error();
        return nullptr;
    }
    const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle.get()), _O_WRONLY);
    if (descriptor < 0) {
        failure = {errno, std::generic_category()};
        return nullptr;
    }
    std::ignore = handle.release();
    std::FILE* const stream = _fdopen(descriptor, "wb");
    if (stream == nullptr) {
        failure = {errno, std::generic_category()};
        _close(descriptor);
    }
    return stream;
}

std::wstring full_name_of(const fs::path& path) {
    return text_from(
        [&](wchar_t* text, DWORD room) { return GetFullPathNameW(path.c_str(), room, text, nullptr); });
}

/// A full name as it is usually written, beginning with a drive or with \\server.
std::wstring without_prefix(const std::wstring& name) {
    if (name.starts_with(verbatim_network_prefix)) {
        return std::wstring{network_prefix} + name.substr(verbatim_network_prefix.size());
    }
    const bool has_prefix = name.starts_with(verbatim_prefix) || name.starts_with(device_prefix);
    return has_prefix && name.find(L':') == verbatim_prefix.size() + 1 ? name.substr(verbatim_prefix.size())
                                                                       : name;
}

bool has_attribute(const fs::path& path, DWORD attribute) {
    const DWORD attributes = attributes_of(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

/// A bare name is not looked for in the current folder or along PATH, where anyone may have left a file of
/// that name. A path brings its folder along, for the libraries that it needs.
HMODULE load_library(const std::string& name) {
    const bool is_bare = name.find_first_of("/\\") == std::string::npos;
    const std::wstring file = is_bare ? to_wide(name) : full_name_of(to_wide(name));
    return LoadLibraryExW(file.c_str(), nullptr,
                          is_bare ? LOAD_LIBRARY_SEARCH_DEFAULT_DIRS : LOAD_WITH_ALTERED_SEARCH_PATH);
}

/// The program or DLL that holds this code. It stays loaded from now on, since the system calls back into it.
HMODULE pin_own_module() {
    static const wchar_t anchor = 0;
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &anchor,
                       &module);
    return module;
}

using ThreadObjects = std::map<MakeObject, std::shared_ptr<void>>;

void WINAPI delete_thread_objects(void* objects) {
    delete static_cast<ThreadObjects*>(objects);
}

} // namespace

std::wstring name_for_system(const fs::path& path) {
    constexpr std::size_t longest_folder = MAX_PATH - 13; // it has to leave room for a name of 8.3 letters
    const std::wstring full = full_name_of(path);
    if (full.empty() || std::max(full.size(), path.native().size()) <= longest_folder) {
        return path.native();
    }
    if (full.starts_with(verbatim_prefix) || full.starts_with(device_prefix)) {
        return std::wstring{verbatim_prefix} + full.substr(verbatim_prefix.size());
    }
    return full.starts_with(network_prefix)
               ? std::wstring{verbatim_network_prefix} + full.substr(network_prefix.size())
               : std::wstring{verbatim_prefix} + full;
}

void sharpen_last_error(const fs::path& path) {
    constexpr std::size_t longest_name = 255;
    const DWORD cause = GetLastError();
    const std::wstring name = without_prefix(full_name_of(path));
    if (name.find(L':') == 1 && GetDriveTypeW((name.substr(0, 2) + L'\\').c_str()) == DRIVE_NO_ROOT_DIR) {
        SetLastError(ERROR_INVALID_DRIVE);
    } else if (std::ranges::any_of(
                   path, [](const fs::path& part) { return part.native().size() > longest_name; })) {
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    } else {
        SetLastError(cause);
    }
}

DWORD attributes_of(const fs::path& path) {
    const DWORD attributes = GetFileAttributesW(name_for_system(path).c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        sharpen_last_error(path);
    }
    return attributes;
}

Handle open_handle(const fs::path& path, DWORD access, DWORD sharing, DWORD disposition, DWORD flags) {
    const HANDLE handle =
        CreateFileW(name_for_system(path).c_str(), access, sharing, nullptr, disposition, flags, nullptr);
    if (handle == INVALID_HANDLE_VALUE) {
        sharpen_last_error(path);
        return nullptr;
    }
    return Handle{handle};
}

std::FILE* standard_stream_named(const fs::path& path) {
    if (names_standard_output(path)) {
        return standard_output();
    }
    return path.native() == L"/dev/stderr" ? stderr : nullptr;
}

HANDLE handle_of(std::FILE* stream) {
    return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
}

bool names_device(const fs::path& path) {
    // What goes on after a drive's name, as \\.\C:\a.csv does, is a file on that drive.
    const std::wstring name = full_name_of(path);
    constexpr std::wstring_view pipes = LR"(\\.\pipe\)";
    return name.starts_with(device_prefix) && (name.find(L'\\', device_prefix.size()) == std::wstring::npos ||
                                               _wcsnicmp(name.c_str(), pipes.data(), pipes.size()) == 0);
}

bool may_be_replaced(const fs::path& path) {
    return open_handle(path, GENERIC_READ | DELETE) != nullptr;
}

std::error_code windows_error(DWORD code) {
    static const WindowsCategory category;
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return make_error_code(std::errc::no_such_file_or_directory);
    case ERROR_ACCESS_DENIED:
        return make_error_code(std::errc::permission_denied);
    default:
        return {static_cast<int>(code), category};
    }
}

std::error_code retry_while_in_use(const std::function<bool()>& step) {
    constexpr int most_tries = 20;
    constexpr DWORD milliseconds_between = 50;
    for (int tries = 1; !step(); ++tries) {
        const DWORD cause = GetLastError();
        const bool may_pass = cause == ERROR_SHARING_VIOLATION || cause == ERROR_ACCESS_DENIED;
        if (!may_pass || tries == most_tries) {
            return windows_error(cause);
        }
        Sleep(milliseconds_between);
    }
    return {};
}

std::wstring to_wide(std::string_view utf8) {
    const auto size = static_cast<int>(utf8.size());
    std::wstring wide(utf8.size(), L'\0');
    wide.resize(
        static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, wide.data(), size)));
    return wide;
}

std::string to_narrow(std::wstring_view wide) {
    constexpr std::size_t most_bytes_for_unit = 3;
    std::string utf8(most_bytes_for_unit * wide.size(), '\0');
    utf8.resize(static_cast<std::size_t>(
        WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), utf8.data(),
                            static_cast<int>(utf8.size()), nullptr, nullptr)));
    return utf8;
}

std::wstring text_from(const std::function<DWORD(wchar_t*, DWORD)>& fill) {
    for (std::wstring text(MAX_PATH, L'\0');;) {
        const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
        if (length < text.size()) {
            text.resize(length);
            return text;
        }
        text.resize(2 * std::size_t{length});
    }
}

const bool watches_every_gpu = true;
const char* const opencl_loader_name = "OpenCL.dll";
const char* const how_to_get_a_loader = "install the graphics driver from your GPU's maker, which has OpenCL";
const char* const how_to_get_a_cpu_driver = "install Intel's CPU Runtime for OpenCL Applications";

std::optional<fs::path> path_in_environment(const char* name) {
    const std::wstring value = text_from([&](wchar_t* text, DWORD room) {
        return GetEnvironmentVariableW(to_wide(name).c_str(), text, room);
    });
    return value.empty() ? std::nullopt : std::optional<fs::path>{value};
}

std::optional<fs::path> user_cache_folder() {
    return path_in_environment("LOCALAPPDATA");
}

bool call_in_forked_children(void (* /*action*/)()) {
    return true;
}

void call_before_drivers_end(void (*action)()) {
    if (pin_own_module() == GetModuleHandleW(nullptr)) {
        std::atexit(action);
    }
}

void* object_of_thread(MakeObject make) {
    static const DWORD slot = [] {
        pin_own_module();
        return FlsAlloc(delete_thread_objects);
    }();
    if (FlsGetValue(slot) == nullptr) {
        auto objects = std::make_unique<ThreadObjects>();
        if (FlsSetValue(slot, objects.get()) == 0) {
            return nullptr;
        }
        std::ignore = objects.release();
    }
    std::shared_ptr<void>& object = (*static_cast<ThreadObjects*>(FlsGetValue(slot)))[make];
    if (!object) {
        object = make();
    }
    return object.get();
}

fs::path absolute(const fs::path& path) {
    const std::wstring full = full_name_of(path);
    return full.empty() ? path : fs::path{full};
}

// Drivers disagree on what a backslash means in flags. Under Wine, they are Linux's and know no drives.
std::string name_for_drivers(const fs::path& folder) {
    using Translate = char*(const wchar_t*);
    static auto* const translate =
        SharedLibrary{"kernel32.dll"}.function<Translate>("wine_get_unix_file_name");
    if (char* const translated = translate != nullptr ? translate(folder.c_str()) : nullptr) {
        std::string name = translated;
        HeapFree(GetProcessHeap(), 0, translated);
        return name;
    }
    std::string name = to_narrow(without_prefix(folder.native()));
    std::ranges::replace(name, '\\', '/');
    return name;
}

// A file that a cloud drive keeps is a reparse point too, but names no other.
bool is_link(const fs::path& path) {
    if (names_device(path) || !has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT)) {
        return false;
    }
    WIN32_FIND_DATAW entry{};
    const HANDLE search = FindFirstFileW(name_for_system(path).c_str(), &entry);
    return search != INVALID_HANDLE_VALUE && FindClose(search) != 0 &&
           IsReparseTagNameSurrogate(entry.dwReserved0) != 0;
}

fs::path follow_links(fs::path path) {
    if (!is_link(path)) {
        return path;
    }
    const Handle file = open_handle(path, 0);
    const std::wstring target = text_from(
        [&](wchar_t* text, DWORD room) { return GetFinalPathNameByHandleW(file.get(), text, room, 0); });
    return target.empty() ? path : fs::path{target};
}

bool is_written_in_place(const fs::path& path) {
    if (standard_stream_named(path) != nullptr || names_device(path) ||
        has_attribute(path, FILE_ATTRIBUTE_DIRECTORY)) {
        return true;
    }
    const Handle file = open_handle(path, FILE_READ_ATTRIBUTES); // Wine shows Linux's devices among its files
    return file && GetFileType(file.get()) != FILE_TYPE_DISK;
}

std::FILE* standard_output() {
    return output_set_aside != nullptr ? output_set_aside : stdout;
}

bool names_standard_output(const fs::path& path) {
    return path.native() == L"/dev/stdout";
}

std::error_code set_standard_output_aside() {
    if (output_set_aside != nullptr) {
        return {};
    }
    std::fflush(stdout);
    // A DLL with a C runtime of its own still has this handle, which must not become that of another file.
    SetHandleInformation(handle_of(stdout), HANDLE_FLAG_PROTECT_FROM_CLOSE, HANDLE_FLAG_PROTECT_FROM_CLOSE);
    const int copy = _dup(_fileno(stdout));
    output_set_aside = copy < 0 ? nullptr : _fdopen(copy, "wb");
    if (output_set_aside == nullptr || _dup2(_fileno(stderr), _fileno(stdout)) != 0) {
        return make_error_code(std::errc::bad_file_descriptor);
    }
    return {};
}

std::FILE* open_in_place(const fs::path& target, std::error_code& failure) {
    if (std::FILE* const stream = standard_stream_named(target)) {
        return stream;
    }
    if (!names_device(target) && has_attribute(target, FILE_ATTRIBUTE_DIRECTORY)) {
        failure = make_error_code(std::errc::is_a_directory);
        return nullptr;
    }
    return stream_over(open_handle(target, GENERIC_WRITE), failure);
}

std::ifstream open_for_reading(const fs::path& path, std::error_code& failure) {
    std::ifstream file{fs::path{name_for_system(path)}, std::ios::binary};
    failure = {file.is_open() ? 0 : errno, std::generic_category()};
    if (failure && has_attribute(path, FILE_ATTRIBUTE_DIRECTORY)) {
        failure = make_error_code(std::errc::is_a_directory);
    } else if (failure && !open_handle(path, GENERIC_READ)) {
        failure = windows_error();
    }
    return file;
}

std::FILE* create_file(const fs::path& path, std::error_code& failure) {
    return stream_over(open_handle(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, CREATE_NEW,
                                   FILE_ATTRIBUTE_NORMAL),
                       failure);
}

// Unlike a move, ReplaceFile keeps the old file's permissions, and works while this process reads that file.
// Not every file system can do it.
std::error_code replace_file(const fs::path& from, const fs::path& to) {
    const std::wstring old_name = name_for_system(from);
    const std::wstring new_name = name_for_system(os::absolute(to)); // Wine needs the folder
    return retry_while_in_use([&] {
        if (attributes_of(to) != INVALID_FILE_ATTRIBUTES) {
            if (!may_be_replaced(to)) {
                return false;
            }
            if (ReplaceFileW(new_name.c_str(), old_name.c_str(), nullptr, REPLACEFILE_IGNORE_MERGE_ERRORS,
                             nullptr, nullptr) != 0) {
                return true;
            }
        }
        return MoveFileExW(old_name.c_str(), new_name.c_str(), MOVEFILE_REPLACE_EXISTING) != 0;
    });
}

void remove_file(const wchar_t* path) noexcept {
    DeleteFileW(name_for_system(path).c_str());
}

SharedLibrary::SharedLibrary(const std::string& name)
    : handle_{name.empty() ? GetModuleHandleW(nullptr) : load_library(name)} {
    if (handle_ == nullptr) {
        const std::error_code cause = windows_error();
        failure_ = name + ": " + cause.message();
    }
}

SharedLibrary SharedLibrary::of_process() {
    return SharedLibrary{""};
}

void* SharedLibrary::symbol(const char* name) const {
    return handle_ == nullptr ? nullptr
                              : reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

std::string SharedLibrary::file_of(const char* name) const {
    HMODULE origin = nullptr;
    if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                               GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                           static_cast<const wchar_t*>(symbol(name)), &origin) == 0) {
        return {};
    }
    return to_narrow(
        text_from([&](wchar_t* text, DWORD room) { return GetModuleFileNameW(origin, text, room); }));
}

} // namespace cleat::os
