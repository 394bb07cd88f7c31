#include "os/desktop/desktop.hpp"

namespace cleat::os {

const char* const sdl_library_name = "libSDL2-2.0.so.0";
const char* const how_to_get_sdl = "install SDL 2.0.10 or later (in Debian, libsdl2-2.0-0)";

} // namespace cleat::os
