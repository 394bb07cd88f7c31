#include "apps/window/sdl.hpp"

#include "os/desktop/desktop.hpp"
#include "os/library/shared_library.hpp"

#include <cleat/error.hpp>

namespace cleat::window {
namespace {

void* function_of(const os::SharedLibrary& library, const char* name) {
    void* const address = library.symbol(name);
    if (address == nullptr) {
        const std::string& failure = library.failure();
        throw Error{"cannot open a window: " + (failure.empty() ? "SDL lacks " + std::string{name} : failure),
                    std::string{os::how_to_get_sdl} + ", or leave out --window"};
    }
    return address;
}

Sdl load_sdl() {
    const os::SharedLibrary library{os::sdl_library_name};
    Sdl functions;
#define CLEAT_SDL_LOAD(name)                                                                                 \
    functions.name = reinterpret_cast<decltype(Sdl::name)>(function_of(library, #name));
    CLEAT_SDL_FUNCTIONS(CLEAT_SDL_LOAD)
#undef CLEAT_SDL_LOAD
    return functions;
}

} // namespace

const Sdl& sdl() {
    static const Sdl functions = load_sdl();
    return functions;
}

} // namespace cleat::window
