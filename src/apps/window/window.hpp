// A window that shows pictures from the host's memory, and tells what the user does.
#pragma once

#include "io/image.hpp"

#include <chrono>
#include <memory>
#include <string>

namespace cleat::window {

/// In pixels, from the window's top left corner.
struct Point {
    double x = 0;
    double y = 0;
};

struct Size {
    std::size_t width = 0;
    std::size_t height = 0;

    friend bool operator==(const Size&, const Size&) = default;
};

enum class Button { left, middle, right };

/// A move of the pointer with a button held. A press is a drag that ends where it starts.
struct Drag {
    Button button = Button::left;
    bool with_shift = false;
    Point from;
    Point to;
};

/// What the user has done since the last look.
struct Input {
    bool quit = false; ///< by closing the window, Q, Escape or Ctrl-C
    std::string typed;
    std::vector<Drag> drags;
    Point pan;       ///< how far the arrow keys and the middle button have pulled the picture
    double zoom = 1; ///< how much the wheel, + and - have enlarged it, around the pointer
    Point pointer;
    Size size;
};

/// Where a picture lies in the window.
struct Placement {
    Point corner;
    double scale = 1;
};

class Window {
public:
    virtual ~Window() = default;

    /// Waits up to `patience` for the user to do something.
    virtual Input input(std::chrono::milliseconds patience) = 0;

    /// Copies a picture, which appears with the next show().
    virtual void load(const io::Image& picture) = 0;
    virtual void show(const Placement& placement, const std::string& title) = 0;
};

/// Throws cleat::Error where there is no display or no SDL2.
std::unique_ptr<Window> open(Size size);

} // namespace cleat::window
