#include "os/commands/files.hpp"
#include "os/library/windows.hpp"

#include <algorithm>
#include <cstring>
#include <random>

namespace cleat::os {

namespace fs = std::filesystem;

namespace {

/// ReadFile and WriteFile count in 32 bits, and a network drive refuses much less.
constexpr std::size_t most_bytes_at_once = 16 << 20;

[[noreturn]] void throw_last_error() {
    throw std::system_error{windows_error()};
}

HANDLE handle_in(std::intptr_t native) {
    return reinterpret_cast<HANDLE>(native);
}

std::intptr_t native_of(Handle handle) {
    return reinterpret_cast<std::intptr_t>(handle.release());
}

Handle copy_of(HANDLE handle) {
    HANDLE copy = nullptr;
    DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return Handle{copy};
}

std::uint64_t joined(DWORD high, DWORD low) {
    return std::uint64_t{high} << 32 | low;
}

std::optional<FileId> id_of_handle(HANDLE handle) {
    if (BY_HANDLE_FILE_INFORMATION file{}; GetFileInformationByHandle(handle, &file) != 0) {
        const std::uint64_t number =
            joined(file.nFileIndexHigh, file.nFileIndexLow); // 0 on some network drives
        return number != 0 ? std::optional{FileId{file.dwVolumeSerialNumber, number}} : std::nullopt;
    }
    // Wine knows no drive for a file that a Linux shell has opened, and the current one is the best guess.
    FILE_ID_INFO file{};
    BY_HANDLE_FILE_INFORMATION folder{};
    if (GetFileInformationByHandleEx(handle, FileIdInfo, &file, sizeof file) == 0 ||
        GetFileInformationByHandle(open_handle(".", FILE_READ_ATTRIBUTES).get(), &folder) == 0) {
        return std::nullopt;
    }
    FileId id{folder.dwVolumeSerialNumber, 0};
    std::memcpy(&id.second, &file.FileId, sizeof id.second);
    return id;
}

std::optional<FileStatus> status_of(HANDLE handle) {
    if (const DWORD type = GetFileType(handle); type != FILE_TYPE_DISK) {
        return FileStatus{.kind = type == FILE_TYPE_PIPE ? FileKind::pipe : FileKind::device};
    }
    FILE_BASIC_INFO basic{};
    FILE_STANDARD_INFO standard{};
    if (GetFileInformationByHandleEx(handle, FileBasicInfo, &basic, sizeof basic) == 0 ||
        GetFileInformationByHandleEx(handle, FileStandardInfo, &standard, sizeof standard) == 0) {
        return std::nullopt;
    }
    using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
    constexpr Ticks until_1970{116'444'736'000'000'000};
    return FileStatus{standard.Directory != 0 ? FileKind::directory : FileKind::regular, id_of_handle(handle),
                      static_cast<std::uint64_t>(standard.EndOfFile.QuadPart),
                      Ticks{basic.LastWriteTime.QuadPart} - until_1970};
}

OVERLAPPED place_at(std::uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return place;
}

std::size_t read_from(HANDLE handle, std::span<std::byte> into, OVERLAPPED* place) {
    const auto size = static_cast<DWORD>(std::min(into.size(), most_bytes_at_once));
    DWORD count = 0;
    while (ReadFile(handle, into.data(), size, &count, place) != 0) {
        const auto is_open_pipe = [&] {
            return PeekNamedPipe(handle, nullptr, 0, nullptr, nullptr, nullptr) != 0;
        };
        if (count != 0 || place != nullptr || !is_open_pipe()) { // an empty write does not end a pipe
            return count;
        }
    }
    if (GetLastError() != ERROR_HANDLE_EOF && GetLastError() != ERROR_BROKEN_PIPE) {
        throw_last_error();
    }
    return 0;
}

} // namespace

std::optional<FileId> id_of(std::FILE* stream) {
    const std::optional<FileStatus> status = status_of(handle_of(stream));
    return status ? status->id : std::nullopt;
}

std::string comparable_name(const fs::path& path) {
    std::wstring name = path.filename();
    CharLowerBuffW(name.data(), static_cast<DWORD>(name.size()));
    return to_narrow(name);
}

std::optional<FileStatus> status_at(const fs::path& path) {
    if (std::FILE* const stream = standard_stream_named(path)) {
        return status_of(handle_of(stream));
    }
    if (names_device(path)) {
        const bool is_pipe = path.native().find(L"pipe") != std::wstring::npos;
        return FileStatus{.kind = is_pipe ? FileKind::pipe : FileKind::device};
    }
    const Handle file = open_handle(path, FILE_READ_ATTRIBUTES);
    return file ? status_of(file.get()) : std::nullopt;
}

std::vector<fs::path> entries_of(const fs::path& folder, std::error_code& failure) {
    std::vector<fs::path> entries;
    WIN32_FIND_DATAW entry{};
    const HANDLE search = FindFirstFileW(name_for_system(folder / "*").c_str(), &entry);
    if (search == INVALID_HANDLE_VALUE) { // an empty drive has not even "."
        failure = GetLastError() == ERROR_FILE_NOT_FOUND ? std::error_code{} : windows_error();
        return entries;
    }
    const std::unique_ptr<void, decltype(&FindClose)> closing{search, FindClose};
    do {
        if (const std::wstring_view name = entry.cFileName; name != L"." && name != L"..") {
            entries.push_back(folder / name);
        }
    } while (FindNextFileW(search, &entry) != 0);
    failure = GetLastError() == ERROR_NO_MORE_FILES ? std::error_code{} : windows_error();
    return entries;
}

std::error_code make_folder(const fs::path& path) {
    if (CreateDirectoryW(name_for_system(path).c_str(), nullptr) != 0) {
        return {};
    }
    sharpen_last_error(path);
    return windows_error();
}

std::error_code remove_entry(const fs::path& path) {
    const DWORD attributes = attributes_of(path);
    const auto remove = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? RemoveDirectoryW : DeleteFileW;
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        return {};
    }
    return retry_while_in_use([&] { return remove(name_for_system(path).c_str()) != 0; });
}

OpenFile::OpenFile(std::intptr_t native) : native_{native} {
    if (native_ == 0) {
        throw_last_error();
    }
    if (LARGE_INTEGER position{}; GetFileType(handle_in(native_)) == FILE_TYPE_DISK &&
                                  SetFilePointerEx(handle_in(native_), {}, &position, FILE_CURRENT) != 0) {
        position_ = position.QuadPart;
    }
}

OpenFile::OpenFile(const fs::path& path) : OpenFile{native_of(open_handle(path, GENERIC_READ))} {}

OpenFile OpenFile::standard_input() {
    return OpenFile{native_of(copy_of(GetStdHandle(STD_INPUT_HANDLE)))};
}

OpenFile OpenFile::temporary(const fs::path& folder) {
    std::random_device random;
    const fs::path path = folder / ("cleat-" + std::to_string(joined(random(), random())));
    return OpenFile{native_of(open_handle(path, GENERIC_READ | GENERIC_WRITE, 0, CREATE_NEW,
                                          FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE))};
}

OpenFile::~OpenFile() {
    if (native_ != closed) {
        CloseHandle(handle_in(native_));
    }
}

OpenFile OpenFile::duplicate() const {
    return OpenFile{native_of(copy_of(handle_in(native_)))};
}

FileStatus OpenFile::status() const {
    const std::optional<FileStatus> status = status_of(handle_in(native_));
    if (!status) {
        throw_last_error();
    }
    return *status;
}

// The system's own position is of no use, since read_at() moves it.
std::size_t OpenFile::read(std::span<std::byte> into) {
    if (!position_) {
        return read_from(handle_in(native_), into, nullptr);
    }
    const std::size_t count = read_at(*position_, into);
    *position_ += count;
    return count;
}

std::size_t OpenFile::read_at(std::uint64_t offset, std::span<std::byte> into) const {
    OVERLAPPED place = place_at(offset);
    return read_from(handle_in(native_), into, &place);
}

void OpenFile::write_at(std::uint64_t offset, std::span<const std::byte> bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        OVERLAPPED place = place_at(offset + done);
        const auto size = static_cast<DWORD>(std::min(bytes.size() - done, most_bytes_at_once));
        DWORD count = 0;
        if (WriteFile(handle_in(native_), &bytes[done], size, &count, &place) == 0) {
            throw_last_error();
        }
        done += count;
    }
}

MappedFile::MappedFile(const OpenFile& file, std::size_t size) {
    const Handle section{CreateFileMappingW(handle_in(file.native()), nullptr, PAGE_READONLY, 0, 0, nullptr)};
    void* const address = section ? MapViewOfFile(section.get(), FILE_MAP_READ, 0, 0, size) : nullptr;
    if (address == nullptr) {
        throw_last_error();
    }
    pages_ = {static_cast<std::byte*>(address), size};
}

MappedFile::~MappedFile() {
    UnmapViewOfFile(pages_.data());
}

bool MappedFile::has_lost_pages() const {
    return false;
}

void MappedFile::guard_against_lost_pages() {}

// A handle that kept others out of the folder would clash with Explorer's, and with renaming a file there. So
// the lock is an object of the system that is named after the folder, and exists while it is open.
FolderLock::FolderLock(const fs::path& folder) {
    const std::optional<FileId> id = id_of(folder);
    if (!id) {
        throw std::system_error{make_error_code(std::errc::not_supported)};
    }
    const std::wstring name =
        L"Global\\cleat-folder-" + std::to_wstring(id->first) + L"-" + std::to_wstring(id->second);
    SetLastError(ERROR_SUCCESS);
    Handle object{CreateMutexW(nullptr, FALSE, name.c_str())};
    if (GetLastError() == ERROR_ALREADY_EXISTS || GetLastError() == ERROR_ACCESS_DENIED) {
        throw std::system_error{make_error_code(std::errc::device_or_resource_busy)};
    }
    if (!object) {
        throw_last_error();
    }
    native_ = native_of(std::move(object));
}

FolderLock::~FolderLock() {
    CloseHandle(handle_in(native_));
}

void mark_as_being_written(std::FILE* /*stream*/) {}

bool has_no_writer(const fs::path& path) {
    return open_handle(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE) != nullptr;
}

std::error_code obstacle_to_replacing(const fs::path& path) {
    const DWORD attributes = attributes_of(path);
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        const bool is_bad_name =
            GetLastError() == ERROR_INVALID_NAME || GetLastError() == ERROR_FILENAME_EXCED_RANGE;
        return is_bad_name ? windows_error() : std::error_code{};
    }
    if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) {
        return make_error_code(std::errc::permission_denied);
    }
    return retry_while_in_use([&] { return may_be_replaced(path); });
}

std::optional<Permissions> permissions_of(const fs::path& /*path*/) {
    return std::nullopt;
}

std::error_code give_permissions(std::FILE* /*stream*/, const Permissions& /*permissions*/) {
    return make_error_code(std::errc::not_supported);
}

} // namespace cleat::os
