#include "os/commands/files.hpp"
#include "os/library/paths.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>

namespace cleat::os {

namespace fs = std::filesystem;

namespace {

std::error_code last_error() {
    return {errno, std::generic_category()};
}

int descriptor_of(const OpenFile& file) {
    return static_cast<int>(file.native());
}

/// The count that `call` returns. It is repeated if a signal interrupts it.
template <typename Call>
std::size_t bytes_moved_by(Call call) {
    ssize_t count = call();
    while (count < 0 && errno == EINTR) {
        count = call();
    }
    if (count < 0) {
        throw std::system_error{last_error()};
    }
    return static_cast<std::size_t>(count);
}

FileKind kind_in(mode_t mode) {
    switch (mode & S_IFMT) {
    case S_IFREG:
        return FileKind::regular;
    case S_IFDIR:
        return FileKind::directory;
    case S_IFIFO:
        return FileKind::pipe;
    default:
        return FileKind::device;
    }
}

std::optional<FileId> id_in(const struct stat& status) {
    if (S_ISCHR(status.st_mode) || S_ISSOCK(status.st_mode)) {
        return std::nullopt;
    }
    return FileId{status.st_dev, status.st_ino};
}

FileStatus status_in(const struct stat& status) {
    return {kind_in(status.st_mode), id_in(status), static_cast<std::uint64_t>(status.st_size),
            std::chrono::seconds{status.st_mtim.tv_sec} + std::chrono::nanoseconds{status.st_mtim.tv_nsec}};
}

/// A mapping as the handler of SIGBUS sees it.
struct GuardedPages {
    std::atomic<std::byte*> begin;
    std::atomic<std::size_t> size;
    std::atomic<bool> lost;
};

std::array<GuardedPages, 64> guarded_pages;
struct sigaction earlier_bus_action;

void on_bus_error(int /*signal*/, siginfo_t* fault, void* /*context*/) {
    const auto* address = static_cast<const std::byte*>(fault->si_addr);
    for (GuardedPages& pages : guarded_pages) {
        std::byte* const begin = pages.begin;
        if (begin != nullptr && address >= begin && address < begin + pages.size) {
            pages.lost = true;
            if (mmap(begin, pages.size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == begin) {
                return;
            }
        }
    }
    sigaction(SIGBUS, &earlier_bus_action, nullptr);
    raise(SIGBUS);
}

/// False if too many are guarded already.
bool guard(std::span<std::byte> pages) {
    for (GuardedPages& slot : guarded_pages) {
        if (std::byte* vacant = nullptr; slot.begin.compare_exchange_strong(vacant, pages.data())) {
            slot.lost = false;
            slot.size = pages.size();
            return true;
        }
    }
    return false;
}

GuardedPages& guard_of(std::span<std::byte> pages) {
    return *std::ranges::find_if(guarded_pages,
                                 [&](const GuardedPages& slot) { return slot.begin == pages.data(); });
}

} // namespace

std::optional<FileId> id_of(std::FILE* stream) {
    struct stat status {};
    return fstat(fileno(stream), &status) == 0 ? id_in(status) : std::nullopt;
}

std::string comparable_name(const fs::path& path) {
    return path.filename();
}

std::optional<FileStatus> status_at(const fs::path& path) {
    struct stat status {};
    const bool is_set_aside = standard_output() != stdout && names_standard_output(path);
    const int result = is_set_aside ? fstat(fileno(standard_output()), &status) : stat(path.c_str(), &status);
    return result == 0 ? std::optional{status_in(status)} : std::nullopt;
}

std::vector<fs::path> entries_of(const fs::path& folder, std::error_code& failure) {
    std::vector<fs::path> entries;
    for (fs::directory_iterator each{folder, failure}; !failure && each != fs::directory_iterator{};
         each.increment(failure)) {
        entries.push_back(each->path());
    }
    return entries;
}

std::error_code make_folder(const fs::path& path) {
    return mkdir(path.c_str(), S_IRWXU | S_IRWXG | S_IRWXO) == 0 ? std::error_code{} : last_error();
}

std::error_code remove_entry(const fs::path& path) {
    std::error_code failure;
    fs::remove(path, failure);
    return failure;
}

OpenFile::OpenFile(std::intptr_t native) : native_{native} {
    if (native_ < 0) {
        throw std::system_error{last_error()};
    }
    constexpr int pipe_capacity = 1 << 20;
    if (const off_t position = lseek(descriptor_of(*this), 0, SEEK_CUR); position >= 0) {
        position_ = position;
    } else {
        fcntl(descriptor_of(*this), F_SETPIPE_SZ, pipe_capacity); // only for speed, so it may fail
    }
}

OpenFile::OpenFile(const fs::path& path) : OpenFile{open(path.c_str(), O_RDONLY | O_CLOEXEC)} {}

OpenFile OpenFile::standard_input() {
    return OpenFile{fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)};
}

OpenFile OpenFile::temporary(const fs::path& folder) {
    std::string path = folder / "cleat-XXXXXX";
    OpenFile file{mkostemp(path.data(), O_CLOEXEC)};
    fs::remove(path);
    return file;
}

OpenFile::~OpenFile() {
    if (native_ != closed) {
        close(descriptor_of(*this));
    }
}

OpenFile OpenFile::duplicate() const {
    return OpenFile{fcntl(descriptor_of(*this), F_DUPFD_CLOEXEC, 0)};
}

FileStatus OpenFile::status() const {
    struct stat status {};
    if (fstat(descriptor_of(*this), &status) != 0) {
        throw std::system_error{last_error()};
    }
    return status_in(status);
}

std::size_t OpenFile::read(std::span<std::byte> into) {
    const std::size_t count =
        bytes_moved_by([&] { return ::read(descriptor_of(*this), into.data(), into.size()); });
    if (position_) {
        *position_ += count;
    }
    return count;
}

std::size_t OpenFile::read_at(std::uint64_t offset, std::span<std::byte> into) const {
    return bytes_moved_by(
        [&] { return pread(descriptor_of(*this), into.data(), into.size(), static_cast<off_t>(offset)); });
}

void OpenFile::write_at(std::uint64_t offset, std::span<const std::byte> bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        done += bytes_moved_by([&] {
            return pwrite(descriptor_of(*this), &bytes[done], bytes.size() - done,
                          static_cast<off_t>(offset + done));
        });
    }
}

MappedFile::MappedFile(const OpenFile& file, std::size_t size) {
    void* const address = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor_of(file), 0);
    if (address == MAP_FAILED) {
        throw std::system_error{last_error()};
    }
    pages_ = {static_cast<std::byte*>(address), size};
    if (!guard(pages_)) {
        munmap(address, size);
        throw std::system_error{make_error_code(std::errc::too_many_files_open)};
    }
    guard_against_lost_pages();
}

MappedFile::~MappedFile() {
    GuardedPages& slot = guard_of(pages_);
    slot.size = 0;
    slot.begin = nullptr;
    munmap(pages_.data(), pages_.size());
}

bool MappedFile::has_lost_pages() const {
    return guard_of(pages_).lost;
}

void MappedFile::guard_against_lost_pages() {
    static std::mutex installing;
    const std::scoped_lock lock{installing};
    struct sigaction action {};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO;
    struct sigaction earlier {};
    if (sigaction(SIGBUS, &action, &earlier) == 0 && earlier.sa_sigaction != on_bus_error) {
        earlier_bus_action = earlier;
    }
}

FolderLock::FolderLock(const fs::path& folder)
    : native_{open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)} {
    if (native_ < 0) {
        throw std::system_error{last_error()};
    }
    if (flock(static_cast<int>(native_), LOCK_EX | LOCK_NB) != 0) {
        const std::error_code cause =
            errno == EWOULDBLOCK ? make_error_code(std::errc::device_or_resource_busy) : last_error();
        close(static_cast<int>(native_));
        throw std::system_error{cause};
    }
}

FolderLock::~FolderLock() {
    close(static_cast<int>(native_));
}

void mark_as_being_written(std::FILE* stream) {
    flock(fileno(stream), LOCK_EX | LOCK_NB);
}

bool has_no_writer(const fs::path& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) {
        return false;
    }
    const bool is_unmarked = flock(descriptor, LOCK_SH | LOCK_NB) == 0;
    close(descriptor);
    return is_unmarked;
}

std::error_code obstacle_to_replacing(const fs::path& /*path*/) {
    return {};
}

std::optional<Permissions> permissions_of(const fs::path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) {
        return std::nullopt;
    }
    return Permissions{status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO), status.st_uid, status.st_gid};
}

// Only root may give a file away, and only members to a group.
std::error_code give_permissions(std::FILE* stream, const Permissions& permissions) {
    constexpr auto same_owner = static_cast<uid_t>(-1);
    constexpr mode_t others = S_IRWXO;
    const int descriptor = fileno(stream);
    mode_t mode = permissions.mode;
    struct stat own {};
    if (fstat(descriptor, &own) != 0) {
        return last_error();
    }
    if (own.st_gid != permissions.group && fchown(descriptor, same_owner, permissions.group) != 0) {
        mode &= S_IRWXU | (mode & others) << 3 | others; // the new group gets no more than it had
    }
    if ((own.st_mode & ~static_cast<mode_t>(S_IFMT)) != mode && fchmod(descriptor, mode) != 0) {
        return last_error();
    }
    std::ignore = fchown(descriptor, permissions.owner, static_cast<gid_t>(-1));
    return {};
}

} // namespace cleat::os
