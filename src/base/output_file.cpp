#include "base/output_file.hpp"

#include "os/library/paths.hpp"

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

using NativeName = const fs::path::value_type*;

/// The names of the temporary files, where a signal's handler can read them. A command has a few at a time.
std::array<std::atomic<NativeName>, 64> unfinished_files;

void replace_unfinished_file(NativeName old_name, NativeName new_name) {
    for (std::atomic<NativeName>& slot : unfinished_files) {
        if (NativeName expected = old_name; slot.compare_exchange_strong(expected, new_name)) {
            return;
        }
    }
}

constexpr std::string_view unfinished_prefix = ".cleat-";
constexpr std::string_view unfinished_suffix = ".part";

std::error_code error_of_stream() {
    return {errno, std::generic_category()};
}

} // namespace

bool is_name_of_unfinished_file(std::string_view name) {
    return name.starts_with(unfinished_prefix) && name.ends_with(unfinished_suffix);
}

void remove_unfinished_files() noexcept {
    for (const NativeName name : unfinished_files) {
        if (name != nullptr) {
            os::remove_file(name);
        }
    }
}

OutputFile::OutputFile(fs::path path) : path_{std::move(path)}, target_{os::follow_links(path_)} {
    std::error_code failure;
    if (!os::is_written_in_place(target_)) {
        open_temporary();
    } else if (file_ = os::open_in_place(target_, failure); file_ == nullptr) {
        fail(failure);
    }
}

OutputFile::~OutputFile() {
    discard();
}

void OutputFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
        fail(error_of_stream());
    }
}

void OutputFile::commit() {
    if (std::fflush(file_) != 0 || close() != 0) { // not every fclose() reports a write that fails
        fail(error_of_stream());
    }
    if (!temporary_.empty()) {
        if (const std::error_code failure = os::replace_file(temporary_, target_)) {
            fail(failure);
        }
        forget_temporary();
    }
}

void OutputFile::open_temporary() {
    std::random_device random;
    const std::string name =
        fmt::format("{}{:08x}{:08x}{}", unfinished_prefix, random(), random(), unfinished_suffix);
    temporary_ = target_.parent_path() / name;
    replace_unfinished_file(nullptr, temporary_.c_str());
    std::error_code failure;
    file_ = os::create_file(temporary_, failure);
    if (file_ == nullptr) {
        forget_temporary();
        fail(failure);
    }
}

int OutputFile::close() {
    std::FILE* const file = std::exchange(file_, nullptr);
    return file == os::standard_output() || file == stderr ? std::fflush(file) : std::fclose(file);
}

void OutputFile::discard() {
    if (file_ != nullptr) {
        close();
    }
    if (!temporary_.empty()) {
        os::remove_file(temporary_.c_str());
        forget_temporary();
    }
}

void OutputFile::forget_temporary() {
    replace_unfinished_file(temporary_.c_str(), nullptr);
    temporary_.clear();
}

void OutputFile::fail(std::error_code cause) const {
    throw std::system_error{cause, fmt::format("cannot write '{}'", path_.string())};
}

void write_whole_file(const fs::path& path, std::string_view bytes) {
    OutputFile file{path};
    file.write(bytes);
    file.commit();
}

} // namespace cleat::base
