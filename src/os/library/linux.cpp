#include "os/library/host.hpp"
#include "os/library/lifetimes.hpp"
#include "os/library/paths.hpp"
#include "os/library/shared_library.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <map>

namespace cleat::os {

namespace fs = std::filesystem;

namespace {

std::FILE* output_set_aside = nullptr;

fs::path real_folder_of(const fs::path& path) {
    std::error_code absent;
    return fs::canonical(fs::absolute(path, absent).parent_path(), absent);
}

/// Of any process, as in /proc/1/fd/1.
bool names_descriptor(const fs::path& path) {
    const fs::path folder = real_folder_of(path);
    return folder.filename() == "fd" && folder.string().starts_with("/proc/");
}

std::FILE* open_stream(const fs::path& path, const char* mode, std::error_code& failure) {
    std::FILE* const stream = std::fopen(path.c_str(), mode);
    failure = {stream == nullptr ? errno : 0, std::generic_category()};
    return stream;
}

} // namespace

const bool watches_every_gpu = false;
const char* const opencl_loader_name = "libOpenCL.so.1";
const char* const how_to_get_a_loader = "install an OpenCL loader (Debian: ocl-icd-libopencl1)";
const char* const how_to_get_a_cpu_driver = "install PoCL (Debian: pocl-opencl-icd)";

std::optional<fs::path> path_in_environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr || *value == '\0' ? std::nullopt : std::optional<fs::path>{value};
}

std::optional<fs::path> user_cache_folder() {
    if (auto caches = path_in_environment("XDG_CACHE_HOME")) {
        return caches;
    }
    const auto home = path_in_environment("HOME");
    return home ? std::optional{*home / ".cache"} : std::nullopt;
}

bool call_in_forked_children(void (*action)()) {
    return pthread_atfork(nullptr, nullptr, action) == 0;
}

// std::atexit would be too late: a driver makes static objects while it compiles, and those end first.
void call_before_drivers_end(void (*action)()) {
    struct Notice {
        void (*action)();
        ~Notice() { action(); }
    };
    thread_local const Notice notice{action};
}

void* object_of_thread(MakeObject make) {
    thread_local bool has_ended = false;
    struct Objects {
        std::map<MakeObject, std::shared_ptr<void>> made;
        ~Objects() { has_ended = true; }
    };
    if (has_ended) {
        return nullptr;
    }
    thread_local Objects objects;
    std::shared_ptr<void>& object = objects.made[make];
    if (!object) {
        object = make();
    }
    return object.get();
}

fs::path absolute(const fs::path& path) {
    return fs::absolute(path);
}

std::string name_for_drivers(const fs::path& folder) {
    return folder;
}

bool is_link(const fs::path& path) {
    std::error_code absent;
    return fs::is_symlink(path, absent);
}

fs::path follow_links(fs::path path) {
    constexpr int most_links = 40;
    for (int links = 0; links < most_links && is_link(path) && !names_descriptor(path); ++links) {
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

std::FILE* standard_output() {
    return output_set_aside != nullptr ? output_set_aside : stdout;
}

bool names_standard_output(const fs::path& path) {
    const fs::path target = follow_links(path);
    return target.filename() == "1" && names_descriptor(target) &&
           real_folder_of(target).string().starts_with(real_folder_of("/proc/self/fd").string() + '/');
}

std::error_code set_standard_output_aside() {
    if (output_set_aside != nullptr) {
        return {};
    }
    std::fflush(stdout);
    const int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    output_set_aside = copy < 0 ? nullptr : fdopen(copy, "wb");
    if (output_set_aside == nullptr || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        return make_error_code(std::errc::bad_file_descriptor);
    }
    return {};
}

// Opening the file of a standard stream anew would give it a second position, and mix up the text.
std::FILE* open_in_place(const fs::path& target, std::error_code& failure) {
    if (names_standard_output(target)) {
        return standard_output();
    }
    if (!names_descriptor(target)) {
        return open_stream(target, "wb", failure);
    }
    std::error_code absent;
    const fs::path file = fs::read_symlink(target, absent); // such as "pipe:[123]"
    for (std::FILE* const stream : {standard_output(), stderr}) {
        if (!file.empty() &&
            file == fs::read_symlink("/proc/self/fd/" + std::to_string(fileno(stream)), absent)) {
            return stream;
        }
    }
    return open_stream(target, "ab", failure);
}

std::ifstream open_for_reading(const fs::path& path, std::error_code& failure) {
    std::ifstream file{path, std::ios::binary};
    failure = {file.is_open() ? 0 : errno, std::generic_category()};
    return file;
}

std::FILE* create_file(const fs::path& path, std::error_code& failure) {
    return open_stream(path, "wbx", failure);
}

std::error_code replace_file(const fs::path& from, const fs::path& to) {
    std::error_code failure;
    fs::rename(from, to, failure);
    return failure;
}

void remove_file(const char* path) noexcept {
    unlink(path);
}

SharedLibrary::SharedLibrary(const std::string& name)
    : handle_{dlopen(name.empty() ? nullptr : name.c_str(), RTLD_LAZY)} {
    if (handle_ == nullptr) {
        failure_ = dlerror();
    }
}

SharedLibrary SharedLibrary::of_process() {
    return SharedLibrary{""};
}

void* SharedLibrary::symbol(const char* name) const {
    return handle_ == nullptr ? nullptr : dlsym(handle_, name);
}

std::string SharedLibrary::file_of(const char* name) const {
    Dl_info origin{};
    return dladdr(symbol(name), &origin) != 0 ? origin.dli_fname : "";
}

} // namespace cleat::os
