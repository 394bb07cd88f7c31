#include "os/desktop/desktop.hpp"

namespace cleat::os {

const char* const sdl_library_name = "SDL2.dll";
const char* const how_to_get_sdl = "keep the zip's SDL2.dll beside cleat.exe";

} // namespace cleat::os
