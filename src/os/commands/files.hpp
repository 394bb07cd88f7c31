// Reading, mapping, telling apart and locking the files of a command. Failures throw std::system_error.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace cleat::os {

/// What a file is, whatever it is called: its device, and its number there. A terminal, the null device and
/// their kin have none.
using FileId = std::pair<std::uint64_t, std::uint64_t>;

std::optional<FileId> id_of(std::FILE* stream);

/// The last part of a path, in lower case on Windows, where names that differ only in case are the same.
std::string comparable_name(const std::filesystem::path& path);

enum class FileKind { absent, regular, directory, pipe, device };

struct FileStatus {
    FileKind kind;
    std::optional<FileId> id;
    std::uint64_t size = 0;
    std::chrono::nanoseconds written{};
};

/// That of the file to which any links lead. None if there is no such file.
std::optional<FileStatus> status_at(const std::filesystem::path& path);

inline std::optional<FileId> id_of(const std::filesystem::path& path) {
    const std::optional<FileStatus> status = status_at(path);
    return status ? status->id : std::nullopt;
}

inline FileKind kind_of(const std::filesystem::path& path) {
    const std::optional<FileStatus> status = status_at(path);
    return status ? status->kind : FileKind::absent;
}

// MinGW's std::filesystem cannot stand in for these three: it fails on long names, and on such as C:name.

/// All that is in a folder, each with the folder's path in front.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder, std::error_code& failure);

/// Makes one folder, and not those above it.
std::error_code make_folder(const std::filesystem::path& path);

/// Removes a file or an empty folder, if there is one.
std::error_code remove_entry(const std::filesystem::path& path);

/// A file or stream that is open for reading. Other programs may still write, replace or remove it.
class OpenFile {
public:
    explicit OpenFile(const std::filesystem::path& path);
    static OpenFile standard_input();

    /// An empty file in `folder` that can be written too, and that is gone once it is closed.
    static OpenFile temporary(const std::filesystem::path& folder);

    OpenFile(OpenFile&& other) noexcept
        : native_{std::exchange(other.native_, closed)}, position_{other.position_} {}
    OpenFile& operator=(OpenFile&& other) noexcept {
        std::swap(native_, other.native_);
        position_ = other.position_;
        return *this;
    }
    ~OpenFile();

    OpenFile duplicate() const;
    FileStatus status() const;

    /// Where read() goes on. A pipe has no position.
    std::optional<std::uint64_t> position() const { return position_; }

    /// These two return the number of bytes, which is 0 only at the end.
    std::size_t read(std::span<std::byte> into);
    std::size_t read_at(std::uint64_t offset, std::span<std::byte> into) const;

    void write_at(std::uint64_t offset, std::span<const std::byte> bytes) const;

    /// The system's descriptor or handle.
    std::intptr_t native() const { return native_; }

private:
    static constexpr std::intptr_t closed = -1;

    /// Takes over what a system call returned, or throws its failure.
    explicit OpenFile(std::intptr_t native);

    std::intptr_t native_;
    std::optional<std::uint64_t> position_;
};

/// The first `size` bytes of a regular file, read-only in memory.
class MappedFile {
public:
    MappedFile(const OpenFile& file, std::size_t size);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    std::span<const std::byte> bytes() const { return pages_; }

    /// On Linux, bytes vanish if the file shrinks or its disk fails. They read as zeros then, instead of
    /// killing the process. Windows lets no mapped file shrink.
    bool has_lost_pages() const;

    /// Drivers that use LLVM put in a handler of SIGBUS as they start or compile. This takes the signal back,
    /// which a new MappedFile also does.
    static void guard_against_lost_pages();

private:
    std::span<std::byte> pages_;
};

/// Keeps other processes from locking the same folder. It leaves no file, and ends with the process however
/// that ends.
class FolderLock {
public:
    /// The code std::errc::device_or_resource_busy means that another has the lock.
    explicit FolderLock(const std::filesystem::path& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

private:
    std::intptr_t native_;
};

/// Lets has_no_writer() see that a file of create_file() is being written.
void mark_as_being_written(std::FILE* stream);
bool has_no_writer(const std::filesystem::path& path);

/// What would make replace_file() fail on this file, as far as that can be known ahead.
std::error_code obstacle_to_replacing(const std::filesystem::path& path);

struct Permissions {
    std::uint32_t mode;
    std::uint32_t owner;
    std::uint32_t group;
};

/// None if there is no such file, and on Windows, where replace_file() keeps them.
std::optional<Permissions> permissions_of(const std::filesystem::path& path);

/// Sets the mode, and the owner and group where the system allows.
std::error_code give_permissions(std::FILE* stream, const Permissions& permissions);

} // namespace cleat::os
