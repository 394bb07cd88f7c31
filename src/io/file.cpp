#include "io/file.hpp"

#include "base/units.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <mutex>
#include <system_error>
#include <utility>
#include <vector>

namespace cleat::io {
namespace {

constexpr int pipe_capacity = 1 << 20;

template <typename Call>
ssize_t retry_if_interrupted(Call call) {
    ssize_t result = call();
    while (result < 0 && errno == EINTR) {
        result = call();
    }
    return result;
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

std::optional<std::size_t> guard(std::span<std::byte> pages) {
    static std::once_flag installed;
    std::call_once(installed, [] {
        struct sigaction action {};
        action.sa_sigaction = on_bus_error;
        action.sa_flags = SA_SIGINFO;
        sigaction(SIGBUS, &action, &earlier_bus_action);
    });
    for (std::size_t slot = 0; slot < guarded_pages.size(); ++slot) {
        std::byte* vacant = nullptr;
        if (guarded_pages[slot].begin.compare_exchange_strong(vacant, pages.data())) {
            guarded_pages[slot].lost = false;
            guarded_pages[slot].size = pages.size();
            return slot;
        }
    }
    return std::nullopt;
}

} // namespace

File::File(const std::string& path)
    : name_{path == "-" ? "standard input" : "'" + path + "'"},
      descriptor_{path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC)} {
    struct stat status {};
    if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
        fail("open");
    }
    if (S_ISDIR(status.st_mode)) {
        close(descriptor_);
        throw Error{name_ + " is a directory", "name a file in it"};
    }
    const off_t origin = lseek(descriptor_, 0, SEEK_CUR);
    // The files of /proc claim to be empty, so an empty file is read as a stream.
    if (S_ISREG(status.st_mode) && origin >= 0 && status.st_size > origin) {
        origin_ = static_cast<std::uint64_t>(origin);
        size_ = static_cast<std::uint64_t>(status.st_size - origin);
    } else if (S_ISFIFO(status.st_mode)) {
        fcntl(descriptor_, F_SETPIPE_SZ, pipe_capacity); // only for speed, so it may fail
    }
}

File::~File() {
    close(descriptor_);
}

std::string_view File::peek(std::size_t count) {
    if (const std::size_t held = peeked_.size(); held < count) {
        peeked_.resize(count);
        peeked_.resize(held + read_unbuffered(std::as_writable_bytes(std::span{peeked_}).subspan(held)));
    }
    return std::string_view{peeked_}.substr(0, count);
}

std::size_t File::read(std::span<std::byte> into) {
    std::size_t count = peeked_.copy(reinterpret_cast<char*>(into.data()), into.size());
    peeked_.erase(0, count);
    count += read_unbuffered(into.subspan(count));
    position_ += count;
    return count;
}

std::size_t File::read_unbuffered(std::span<std::byte> into) {
    std::size_t done = 0;
    while (done < into.size() && !ended_) {
        const ssize_t count =
            retry_if_interrupted([&] { return ::read(descriptor_, &into[done], into.size() - done); });
        if (count < 0) {
            fail("read");
        }
        if (count == 0) {
            ended_ = true;
            check_not_shrunk();
        }
        done += static_cast<std::size_t>(count);
    }
    return done;
}

void File::read_at(std::uint64_t offset, std::span<std::byte> into) const {
    for (std::size_t done = 0; done < into.size();) {
        const auto at = static_cast<off_t>(origin_ + offset + done);
        const ssize_t count =
            retry_if_interrupted([&] { return pread(descriptor_, &into[done], into.size() - done, at); });
        if (count < 0) {
            fail("read");
        }
        if (count == 0) {
            check_not_shrunk();
            throw Error{fmt::format("{} ends after {}, which is less than its stated size", name_,
                                    base::counted(offset + done, "byte"))};
        }
        done += static_cast<std::size_t>(count);
    }
}

void File::spool() {
    std::string path = (std::filesystem::temp_directory_path() / "cleat-XXXXXX").string();
    const std::string action = fmt::format("make a temporary copy (in '{}') of", path);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy{fdopen(mkostemp(path.data(), O_CLOEXEC), "wb"),
                                                               std::fclose};
    if (!copy || unlink(path.c_str()) != 0) {
        fail(action);
    }
    const std::uint64_t start = position_;
    bool copied = fseeko(copy.get(), static_cast<off_t>(start), SEEK_SET) == 0;
    std::vector<std::byte> block(pipe_capacity);
    for (std::size_t count = read(block); copied && count != 0; count = read(block)) {
        copied = std::fwrite(block.data(), 1, count, copy.get()) == count;
    }
    if (!copied || std::fflush(copy.get()) != 0 || dup3(fileno(copy.get()), descriptor_, O_CLOEXEC) < 0) {
        fail(action);
    }
    size_ = std::exchange(position_, start);
}

void File::check_not_shrunk() const {
    struct stat status {};
    if (size_ && fstat(descriptor_, &status) == 0 &&
        static_cast<std::uint64_t>(status.st_size) < origin_ + *size_) {
        throw Error{fmt::format("{} shrank from {} to {} while it was being read", name_,
                                base::with_commas(origin_ + *size_),
                                base::counted(static_cast<std::uint64_t>(status.st_size), "byte")),
                    "run again when no other program is writing it"};
    }
}

void File::fail(std::string_view action) const {
    const std::string cause = std::generic_category().message(errno);
    throw Error{fmt::format("cannot {} {}: {}", action, name_, cause)};
}

Mapping::Mapping(std::shared_ptr<const File> file, std::uint64_t offset) : file_{std::move(file)} {
    const std::size_t size = file_->origin_ + file_->size().value();
    void* const address = mmap(nullptr, size, PROT_READ, MAP_SHARED, file_->descriptor_, 0);
    if (address == MAP_FAILED) {
        file_->fail("map");
    }
    pages_ = {static_cast<std::byte*>(address), size};
    bytes_ = pages_.subspan(file_->origin_ + offset);
    const std::optional<std::size_t> slot = guard(pages_);
    if (!slot) {
        munmap(address, size);
        throw Error{fmt::format("cannot map {}: {} are mapped already", file_->name(),
                                base::counted(guarded_pages.size(), "file"))};
    }
    guard_ = *slot;
}

Mapping::~Mapping() {
    guarded_pages[guard_].size = 0;
    guarded_pages[guard_].begin = nullptr;
    munmap(pages_.data(), pages_.size());
}

void Mapping::verify() const {
    file_->check_not_shrunk();
    if (guarded_pages[guard_].lost) {
        throw Error{fmt::format("a part of {} vanished while it was being read", file_->name()),
                    "another program rewrote the file, or its disk failed; run again"};
    }
}

} // namespace cleat::io
