#include "base/output_file.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

namespace cleat::base {

namespace fs = std::filesystem;

namespace {

/// The names of the temporary files, where a signal's handler can read them. A command has a few at a time.
std::array<std::atomic<const char*>, 64> unfinished_files;

void replace_unfinished_file(const char* old_name, const char* new_name) {
    for (std::atomic<const char*>& slot : unfinished_files) {
        if (const char* expected = old_name; slot.compare_exchange_strong(expected, new_name)) {
            return;
        }
    }
}

constexpr std::string_view unfinished_prefix = ".cleat-";
constexpr std::string_view unfinished_suffix = ".part";

/// Of any process, as in /proc/1/fd/1.
bool names_descriptor(const fs::path& path) {
    std::error_code absent;
    const fs::path folder = fs::canonical(fs::absolute(path, absent).parent_path(), absent);
    return folder.filename() == "fd" && folder.string().starts_with("/proc/");
}

/// Opening the file of a standard stream anew would give it a second position, and mix up the text.
std::FILE* open_in_place(const fs::path& target) {
    if (!names_descriptor(target)) {
        return std::fopen(target.string().c_str(), "wb");
    }
    std::error_code absent;
    const fs::path file = fs::read_symlink(target, absent); // such as "pipe:[123]"
    for (const auto& [stream, name] : {std::pair{stdout, "/proc/self/fd/1"}, {stderr, "/proc/self/fd/2"}}) {
        if (!file.empty() && file == fs::read_symlink(name, absent)) {
            return stream;
        }
    }
    return std::fopen(target.string().c_str(), "ab");
}

} // namespace

fs::path follow_links(fs::path path) {
    constexpr int most_links = 40;
    std::error_code absent;
    for (int links = 0; links < most_links && fs::is_symlink(path, absent) && !names_descriptor(path);
         ++links) {
        path = path.parent_path() / fs::read_symlink(path);
    }
    return path;
}

bool is_written_in_place(const fs::path& path) {
    const fs::path target = follow_links(path);
    std::error_code absent;
    const fs::file_status status = fs::symlink_status(target, absent);
    return names_descriptor(target) || (fs::exists(status) && !fs::is_regular_file(status));
}

bool is_name_of_unfinished_file(std::string_view name) {
    return name.starts_with(unfinished_prefix) && name.ends_with(unfinished_suffix);
}

void remove_unfinished_files() noexcept {
    for (const char* name : unfinished_files) {
        if (name != nullptr) {
            std::remove(name);
        }
    }
}

OutputFile::OutputFile(fs::path path) : path_{std::move(path)}, target_{follow_links(path_)} {
    if (!is_written_in_place(target_)) {
        open_temporary();
    } else if (file_ = open_in_place(target_); file_ == nullptr) {
        fail();
    }
}

OutputFile::~OutputFile() {
    discard();
}

void OutputFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
        fail();
    }
}

void OutputFile::commit() {
    if (close() != 0) {
        fail();
    }
    if (!temporary_.empty()) {
        fs::rename(temporary_, target_);
        forget_temporary();
    }
}

void OutputFile::open_temporary() {
    std::random_device random;
    const std::string name =
        fmt::format("{}{:08x}{:08x}{}", unfinished_prefix, random(), random(), unfinished_suffix);
    temporary_ = (target_.parent_path() / name).string();
    replace_unfinished_file(nullptr, temporary_.c_str());
    file_ = std::fopen(temporary_.c_str(), "wbx");
    if (file_ == nullptr) {
        forget_temporary();
        fail();
    }
}

int OutputFile::close() {
    std::FILE* const file = std::exchange(file_, nullptr);
    return file == stdout || file == stderr ? std::fflush(file) : std::fclose(file);
}

void OutputFile::discard() {
    if (file_ != nullptr) {
        close();
    }
    if (!temporary_.empty()) {
        std::remove(temporary_.c_str());
        forget_temporary();
    }
}

void OutputFile::forget_temporary() {
    replace_unfinished_file(temporary_.c_str(), nullptr);
    temporary_.clear();
}

void OutputFile::fail() const {
    const int cause = errno;
    throw std::system_error{cause, std::generic_category(), fmt::format("cannot write '{}'", path_.string())};
}

void write_whole_file(const fs::path& path, std::string_view bytes) {
    OutputFile file{path};
    file.write(bytes);
    file.commit();
}

} // namespace cleat::base
