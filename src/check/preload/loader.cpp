// Finds the loader that the program would have used, and starts the checker in front of it.
#include "preload.hpp"

#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>

namespace cleat::check {

constinit thread_local bool inside = false;

namespace {

// Threads may race to set these, and then set the same. A lock here could deadlock with the dynamic linker's.
std::atomic<void*> loader_library{nullptr};
std::atomic<const CheckerServices*> checker_services{nullptr};
std::atomic<bool> checker_is_missing{false};

constexpr const char* any_function = "clGetPlatformIDs";

const char* path_of(const void* address) {
    Dl_info place{};
    return dladdr(address, &place) != 0 ? place.dli_fname : nullptr;
}

void* function_in(void* library) {
    void* function = library != nullptr ? real_dlsym()(library, any_function) : nullptr;
    return function != reinterpret_cast<void*>(&clGetPlatformIDs) ? function : nullptr;
}

/// A plug-in, such as a Python module, has its loader in a scope of its own.
void find_loader(const void* caller) {
    void* function = real_dlsym()(RTLD_NEXT, any_function);
    if (const char* module = path_of(caller); function == nullptr && module != nullptr) {
        function = function_in(dlopen(module, RTLD_LAZY | RTLD_NOLOAD));
    }
    if (function == nullptr) {
        function = function_in(dlopen("libOpenCL.so.1", RTLD_LAZY));
    }
    if (function != nullptr) {
        adopt_loader(function);
    }
}

bool set_inside(bool value) {
    const bool before = inside;
    inside = value;
    return before;
}

const CheckerServices* load_checker(const void* caller) {
    const InsideScope scope;
    PreloadServices services{
        .entry_points = entry_points(), .watch_block = watch_block, .set_inside = set_inside};
    loader_function(Api::clGetPlatformIDs, caller);
    for (std::size_t index = 0; index < api_count; ++index) {
        services.loader[index] = real_dlsym()(loader_library, api_names[index]);
    }

    char folder[PATH_MAX]{};
    char path[PATH_MAX + NAME_MAX]{};
    if (realpath(path_of(reinterpret_cast<void*>(&set_inside)), folder) != nullptr) {
        *std::strrchr(folder, '/') = '\0';
    }
    std::snprintf(path, sizeof path, "%s/%s", folder, CLEAT_CHECKER_LIBRARY);
    void* library = dlopen(path, RTLD_NOW);
    if (library == nullptr) {
        std::fprintf(stderr, "cleat: this process runs unchecked: %s\n", dlerror());
        checker_is_missing = true;
        return nullptr;
    }
    return reinterpret_cast<decltype(&cleat_attach)>(real_dlsym()(library, "cleat_attach"))(&services);
}

} // namespace

void adopt_loader(const void* function) {
    if (loader_library == nullptr) {
        loader_library = dlopen(path_of(function), RTLD_LAZY); // never closed, whatever the program does
    }
}

void* loader_function(Api api, const void* caller) {
    if (loader_library == nullptr) {
        find_loader(caller);
    }
    const char* name = api_names[static_cast<std::size_t>(api)];
    void* function = loader_library != nullptr ? real_dlsym()(loader_library, name) : nullptr;
    if (function == nullptr) {
        std::fprintf(stderr, "cleat: the program calls %s, and no OpenCL loader provides it\n", name);
        std::_Exit(127);
    }
    return function;
}

const CheckerServices* start_checker(const void* caller) {
    if (checker_services == nullptr && !checker_is_missing) {
        checker_services = load_checker(caller);
    }
    return checker_services;
}

const CheckerServices* running_checker() {
    return checker_services;
}

} // namespace cleat::check
