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

} // namespace

void remove_unfinished_files() noexcept {
    for (const char* name : unfinished_files) {
        if (name != nullptr) {
            std::remove(name);
        }
    }
}

OutputFile::OutputFile(fs::path path) : path_{std::move(path)} {
    std::error_code absent;
    const fs::file_status status = fs::status(path_, absent);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        file_ = std::fopen(path_.string().c_str(), "wb");
    } else {
        if (fs::exists(status) && fs::is_symlink(path_)) {
            path_ = fs::canonical(path_);
        }
        std::random_device random;
        temporary_ =
            (path_.parent_path() / fmt::format(".cleat-{:08x}{:08x}.part", random(), random())).string();
        replace_unfinished_file(nullptr, temporary_.c_str());
        file_ = std::fopen(temporary_.c_str(), "wbx");
    }
    if (file_ == nullptr) {
        forget_temporary();
        fail();
    }
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) {
        std::fclose(file_);
    }
    if (!temporary_.empty()) {
        std::remove(temporary_.c_str());
        forget_temporary();
    }
}

void OutputFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
        fail();
    }
}

void OutputFile::commit() {
    if (std::fclose(std::exchange(file_, nullptr)) != 0) {
        fail();
    }
    if (!temporary_.empty()) {
        fs::rename(temporary_, path_);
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
