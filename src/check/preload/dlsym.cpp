// A program that looks OpenCL up at run time gets our entry points too, by whatever name or path it opened
// its loader.
#include "preload.hpp"

#include <atomic>
#include <dlfcn.h>

namespace cleat::check {

FindSymbol real_dlsym() {
    static constinit std::atomic<FindSymbol> known{nullptr};
    if (known == nullptr) {
        known = reinterpret_cast<FindSymbol>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
    }
    return known;
}

namespace {

/// A driver's library has some of the same names. Only a loader opens it, and must get the real functions.
bool is_loader(void* library) {
    return real_dlsym()(library, "clIcdGetPlatformIDsKHR") == nullptr &&
           real_dlsym()(library, "clEnqueueNDRangeKernel") != nullptr;
}

[[gnu::noinline]] void* find_opencl_function(void* library, std::size_t index) {
    void* entry_point = entry_points()[index];
    if (real_dlsym()(library, api_names[index]) == entry_point) {
        library = RTLD_NEXT; // the program must not find OpenCL only because we are here
    }
    const bool replace = !inside && is_loader(library);
    if (replace) {
        adopt_loader(real_dlsym()(library, "clEnqueueNDRangeKernel"));
    }
    void* function = real_dlsym()(library, api_names[index]); // last, since it decides what dlerror() says
    return replace && function != nullptr ? entry_point : function;
}

} // namespace
} // namespace cleat::check

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
CLEAT_EXPORT void* dlsym(void* library, const char* name) noexcept {
    const std::size_t index = cleat::check::api_index(name);
    if (index != cleat::check::api_count && library != RTLD_NEXT) {
        return cleat::check::find_opencl_function(library, index);
    }
    // This must be a tail call: RTLD_NEXT and RTLD_DEFAULT go by the return address.
    return cleat::check::real_dlsym()(library, name);
}
