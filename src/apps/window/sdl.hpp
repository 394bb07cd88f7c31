// SDL2, loaded at run time. Linked, it would bring some fifty libraries into the start of every command.
#pragma once

#define SDL_MAIN_HANDLED
#include <SDL.h>

namespace cleat::window {

// clang-format off
#define CLEAT_SDL_FUNCTIONS(X) \
    X(SDL_CreateRenderer) X(SDL_CreateTexture) X(SDL_CreateWindow) X(SDL_DestroyRenderer) \
    X(SDL_DestroyTexture) X(SDL_DestroyWindow) X(SDL_GetCurrentVideoDriver) X(SDL_GetError) \
    X(SDL_GetWindowSize) X(SDL_Init) X(SDL_PollEvent) X(SDL_Quit) X(SDL_RenderClear) X(SDL_RenderCopyF) \
    X(SDL_RenderPresent) X(SDL_SetHint) X(SDL_SetWindowTitle) X(SDL_UpdateTexture) X(SDL_WaitEventTimeout)
// clang-format on

struct Sdl {
#define CLEAT_SDL_MEMBER(name) decltype(&::name) name = nullptr; // NOLINT(bugprone-macro-parentheses)
    CLEAT_SDL_FUNCTIONS(CLEAT_SDL_MEMBER)
#undef CLEAT_SDL_MEMBER
};

/// Throws cleat::Error if the library is missing or too old.
const Sdl& sdl();

} // namespace cleat::window
