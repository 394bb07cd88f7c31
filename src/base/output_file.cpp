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

bool names_descriptor(const fs::path& path) {
    std::error_code absent;
    return fs::equivalent(path.parent_path(), "/proc/self/fd", absent);
}

/// Opening standard output anew would give it a second position in its file, and mix up the text.
std::FILE* open_in_place(const fs::path& target) {
    if (!names_descriptor(target)) {
        return std::fopen(target.string().c_str(), "wb");
    }
    if (target.filename() == "1" || target.filename() == "2") {
        return target.filename() == "1" ? stdout : stderr;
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

OutputFile::OutputFile(fs::path path, std::optional<fs::perms> mode)
    : path_{std::move(path)}, target_{follow_links(path_)} {
    if (!is_written_in_place(target_)) {
        open_temporary(mode);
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

void OutputFile::open_temporary(std::optional<fs::perms> mode) {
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
    std::error_code failure;
    if (const fs::file_status replaced = fs::status(target_, failure); fs::exists(replaced)) {
        mode = replaced.permissions();
    }
    if (mode && *mode != fs::status(temporary_, failure).permissions()) {
        fs::permissions(temporary_, *mode & fs::perms::all, failure);
        if (failure) {
            discard();
            throw std::system_error{failure, fmt::format("cannot keep the mode of '{}'", path_.string())};
        }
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
