#include "apps/window/sdl.hpp"

#include <cleat/error.hpp>

#include <dlfcn.h>

namespace cleat::window {
namespace {

void* loaded(void* address) {
    if (address == nullptr) {
        throw Error{std::string{"cannot open a window: "} + dlerror(),
                    "install SDL 2.0.10 or later (in Debian, libsdl2-2.0-0), or leave out --window"};
    }
    return address;
}

Sdl load_sdl() {
    void* const library = loaded(dlopen("libSDL2-2.0.so.0", RTLD_LAZY));
    Sdl functions;
#define CLEAT_SDL_LOAD(name)                                                                                 \
    functions.name = reinterpret_cast<decltype(Sdl::name)>(loaded(dlsym(library, #name)));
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
