// What it takes to open a window on this system.
#pragma once

namespace cleat::os {

extern const char* const sdl_library_name;
extern const char* const how_to_get_sdl;

} // namespace cleat::os
