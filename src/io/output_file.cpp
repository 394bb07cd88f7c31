#include "io/output_file.hpp"

#include "base/output_file.hpp"
#include "io/claims.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace cleat::io {
namespace {

/// False if the mode cannot be set. Only root may give a file away, and only members to a group.
bool take_over(int descriptor, const struct stat& replaced) {
    constexpr auto same_owner = static_cast<uid_t>(-1);
    constexpr mode_t others = S_IRWXO;
    mode_t mode = replaced.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
    struct stat own {};
    if (fstat(descriptor, &own) != 0) {
        return false;
    }
    if (own.st_gid != replaced.st_gid && fchown(descriptor, same_owner, replaced.st_gid) != 0) {
        mode &= S_IRWXU | (mode & others) << 3 | others; // the new group gets no more than it had
    }
    if ((own.st_mode & ~static_cast<mode_t>(S_IFMT)) != mode && fchmod(descriptor, mode) != 0) {
        return false;
    }
    std::ignore = fchown(descriptor, replaced.st_uid, static_cast<gid_t>(-1));
    return true;
}

} // namespace

OutputFile::OutputFile(const std::filesystem::path& path) {
    require_replaceable(path);
    file_ = std::make_unique<base::OutputFile>(path);
    std::FILE* const unfinished = file_->unfinished_stream();
    if (unfinished == nullptr) {
        return;
    }
    flock(fileno(unfinished), LOCK_EX | LOCK_NB); // for is_abandoned_output()
    if (const std::optional<struct stat> replaced = status_of_replaced(path);
        replaced && !take_over(fileno(unfinished), *replaced)) {
        const int cause = errno;
        throw std::system_error{cause, std::generic_category(),
                                fmt::format("cannot keep the mode of '{}'", path.string())};
    }
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
    file_->write(bytes);
}

void OutputFile::commit() {
    file_->commit();
}

void write_whole_file(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file{path};
    file.write(bytes);
    file.commit();
}

bool is_abandoned_output(const std::filesystem::path& path) {
    if (!base::is_name_of_unfinished_file(path.filename().string())) {
        return false;
    }
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) {
        return false;
    }
    const bool has_no_writer = flock(descriptor, LOCK_SH | LOCK_NB) == 0;
    close(descriptor);
    return has_no_writer;
}

} // namespace cleat::io
