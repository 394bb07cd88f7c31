#include "apps/window/window.hpp"

#include "apps/window/sdl.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

namespace cleat::window {
namespace {

constexpr double zoom_per_notch = 1.25;
constexpr double zoom_per_key = 2;
constexpr double pan_per_key = 64;

void check_sdl(bool succeeded, std::string_view action) {
    if (!succeeded) {
        throw Error{fmt::format("cannot {}: {}", action, sdl().SDL_GetError())};
    }
}

/// SDL's hold on the display.
class Display {
public:
    Display() {
        sdl().SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengl"); // SDL falls back to its other renderers
        sdl().SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
        sdl().SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
        // With no display, SDL would go on to draw where nobody can see it.
        if (sdl().SDL_Init(SDL_INIT_VIDEO) != 0 || is_invisible(sdl().SDL_GetCurrentVideoDriver())) {
            sdl().SDL_Quit();
            const char* const name = std::getenv("DISPLAY");
            throw Error{fmt::format("cannot open a window: there is no display (DISPLAY is {})",
                                    name != nullptr ? fmt::format("'{}'", name) : "not set"),
                        "run on a desktop or through 'ssh -X', or leave out --window and write a picture"};
        }
    }
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): only the first call of sdl() can throw
    ~Display() { sdl().SDL_Quit(); }

private:
    static bool is_invisible(std::string_view driver) { return driver == "offscreen" || driver == "dummy"; }
};

/// Turns SDL's events into Input.
class Gestures {
public:
    explicit Gestures(Point pointer) : pointer_{pointer} {}

    Point pointer() const { return pointer_; }

    void note(const SDL_Event& event, Input& input) {
        switch (event.type) {
        case SDL_QUIT:
            input.quit = true;
            break;
        case SDL_TEXTINPUT:
            note_text(event.text.text, input);
            break;
        case SDL_KEYDOWN:
            note_key(event.key.keysym.sym, input);
            [[fallthrough]];
        case SDL_KEYUP:
            shift_ = (event.key.keysym.mod & KMOD_SHIFT) != 0;
            break;
        case SDL_MOUSEWHEEL:
            input.zoom *= std::pow(zoom_per_notch, event.wheel.y);
            break;
        case SDL_MOUSEBUTTONDOWN:
            held_ = button_of(event.button.button);
            move_to(pointer_, input);
            break;
        case SDL_MOUSEBUTTONUP:
            held_.reset();
            break;
        case SDL_MOUSEMOTION:
            move_to({static_cast<double>(event.motion.x), static_cast<double>(event.motion.y)}, input);
            break;
        default:
            break;
        }
    }

private:
    static Button button_of(Uint8 number) {
        if (number == SDL_BUTTON_LEFT) {
            return Button::left;
        }
        return number == SDL_BUTTON_RIGHT ? Button::right : Button::middle;
    }

    static void note_text(std::string_view text, Input& input) {
        input.quit = input.quit || text == "q" || text == "Q";
        input.zoom *= text == "+" || text == "=" ? zoom_per_key : 1;
        input.zoom /= text == "-" ? zoom_per_key : 1;
        input.typed += text;
    }

    static void note_key(SDL_Keycode key, Input& input) {
        const auto along = [key](SDL_Keycode forth, SDL_Keycode back) {
            return (key == forth ? pan_per_key : 0) - (key == back ? pan_per_key : 0);
        };
        input.quit = input.quit || key == SDLK_ESCAPE;
        input.pan.x += along(SDLK_LEFT, SDLK_RIGHT);
        input.pan.y += along(SDLK_UP, SDLK_DOWN);
    }

    void move_to(Point to, Input& input) {
        if (held_ == Button::middle) {
            input.pan.x += to.x - pointer_.x;
            input.pan.y += to.y - pointer_.y;
        } else if (held_) {
            input.drags.push_back({*held_, shift_, pointer_, to});
        }
        pointer_ = to;
    }

    Point pointer_;
    std::optional<Button> held_;
    bool shift_ = false;
};

class SdlWindow final : public Window {
public:
    SdlWindow(int width, int height) : gestures_{{width / 2.0, height / 2.0}} {
        window_.reset(sdl().SDL_CreateWindow("cleat", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                             height, SDL_WINDOW_RESIZABLE));
        check_sdl(window_ != nullptr, fmt::format("open a window of {} x {}", width, height));
        renderer_.reset(sdl().SDL_CreateRenderer(window_.get(), -1, 0));
        check_sdl(renderer_ != nullptr, "draw in a window");
    }

    Input input(std::chrono::milliseconds patience) override {
        Input input;
        SDL_Event event{};
        for (int found = sdl().SDL_WaitEventTimeout(&event, static_cast<int>(patience.count())); found != 0;
             found = sdl().SDL_PollEvent(&event)) {
            gestures_.note(event, input);
        }
        int width = 0;
        int height = 0;
        sdl().SDL_GetWindowSize(window_.get(), &width, &height);
        input.size = {static_cast<std::size_t>(std::max(width, 1)),
                      static_cast<std::size_t>(std::max(height, 1))};
        input.pointer = gestures_.pointer();
        return input;
    }

    void load(const io::Image& picture) override {
        const auto width = static_cast<int>(picture.width);
        if (const Size size{picture.width, picture.height}; size != texture_size_) {
            texture_.reset(sdl().SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGB24,
                                                   SDL_TEXTUREACCESS_STREAMING, width,
                                                   static_cast<int>(picture.height)));
            check_sdl(texture_ != nullptr, fmt::format("show a picture of {} x {}", size.width, size.height));
            texture_size_ = size;
        }
        check_sdl(sdl().SDL_UpdateTexture(texture_.get(), nullptr, picture.pixels.data(), 3 * width) == 0,
                  "copy a picture to the window");
    }

    void show(const Placement& placement, const std::string& title) override {
        if (title != title_) {
            title_ = title;
            sdl().SDL_SetWindowTitle(window_.get(), title.c_str());
        }
        const auto scaled = [&](std::size_t length) {
            return static_cast<float>(placement.scale * static_cast<double>(length));
        };
        const SDL_FRect area{static_cast<float>(placement.corner.x), static_cast<float>(placement.corner.y),
                             scaled(texture_size_.width), scaled(texture_size_.height)};
        check_sdl(sdl().SDL_RenderClear(renderer_.get()) == 0, "clear the window");
        if (texture_) {
            check_sdl(sdl().SDL_RenderCopyF(renderer_.get(), texture_.get(), nullptr, &area) == 0,
                      "draw in the window");
        }
        sdl().SDL_RenderPresent(renderer_.get());
    }

private:
    template <typename T>
    using Owned = std::unique_ptr<T, void (*)(T*)>;

    Display display_;
    Owned<SDL_Window> window_{nullptr, sdl().SDL_DestroyWindow};
    Owned<SDL_Renderer> renderer_{nullptr, sdl().SDL_DestroyRenderer};
    Owned<SDL_Texture> texture_{nullptr, sdl().SDL_DestroyTexture};
    Size texture_size_;
    std::string title_;
    Gestures gestures_;
};

} // namespace

std::unique_ptr<Window> open(Size size) {
    io::check_image_size(size.width, size.height);
    return std::make_unique<SdlWindow>(static_cast<int>(size.width), static_cast<int>(size.height));
}

} // namespace cleat::window
