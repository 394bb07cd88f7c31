// A program that looks OpenCL up at run time gets our entry points too, by whatever name or path it opened
// its loader.
#include "preload.hpp"

#include <atomic>
#include <dlfcn.h>

namespace cleat::check {

namespace {

using FindSymbol = void* (*)(void* library, const char* name);

FindSymbol real_dlsym() {
    static constinit std::atomic<FindSymbol> known{nullptr};
    if (known == nullptr) {
        known = reinterpret_cast<FindSymbol>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
    }
    return known;
}

/// A driver's library has some of the same names. Only a loader opens it, and must get the real functions.
bool is_loader(void* library) {
    return find_symbol(library, "clIcdGetPlatformIDsKHR") == nullptr &&
           find_symbol(library, "clEnqueueNDRangeKernel") != nullptr;
}

[[gnu::noinline]] void* find_opencl_function(void* library, std::size_t index) {
    void* entry_point = entry_points()[index];
    if (find_symbol(library, api_names[index]) == entry_point) {
        library = RTLD_NEXT; // the program must not find OpenCL only because we are here
    }
    const bool replace = !inside && is_loader(library);
    if (replace) {
        adopt_loader(library);
    }
    void* function = find_symbol(library, api_names[index]); // last, since it decides what dlerror() says
    return replace && function != nullptr ? entry_point : function;
}

} // namespace

[[gnu::noinline]] void* find_symbol(void* library, const char* name) {
    void* volatile found = real_dlsym()(library, name); // no tail call: dlsym must see us as its caller
    return found;
}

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
