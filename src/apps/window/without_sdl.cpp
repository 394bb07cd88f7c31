#include "apps/window/window.hpp"

#include <cleat/error.hpp>

namespace cleat::window {

std::unique_ptr<Window> open(Size /*size*/) {
    throw Error{"cannot open a window: this cleat was built without SDL2",
                "install libsdl2-dev and build with -D CLEAT_WINDOWS=ON, or leave out --window"};
}

} // namespace cleat::window
