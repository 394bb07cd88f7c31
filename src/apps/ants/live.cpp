#include "apps/ants/live.hpp"

#include "apps/ants/artist.hpp"
#include "io/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace cleat::ants {
namespace {

using namespace std::chrono_literals;

constexpr auto frame_time = 16ms;
constexpr auto paused_frame_time = 500ms;
constexpr std::uint64_t max_steps_per_frame = 256;
constexpr double max_zoom = 40;
constexpr double brush_pixels = 10;

/// What the user sees, and how fast time passes.
struct Controls {
    Camera camera;
    bool paused = false;
    std::uint64_t steps_per_frame = 4;
};

void move_camera(Camera& camera, const window::Input& input, const Colony& colony) {
    const Camera overview = Camera::overview(colony, input.size);
    if (camera.size != input.size || input.typed.find('0') != std::string::npos) {
        camera = overview;
    }
    const window::Point before = camera.place_of(input.pointer);
    camera.zoom = std::clamp(camera.zoom * input.zoom, overview.zoom, std::max(max_zoom, overview.zoom));
    const window::Point after =
        camera.place_of({input.pointer.x + input.pan.x, input.pointer.y + input.pan.y});
    camera.centre = {std::clamp<double>(camera.centre.x + before.x - after.x, 0, colony.size()[0]),
                     std::clamp<double>(camera.centre.y + before.y - after.y, 0, colony.size()[1])};
}

void set_pace(Controls& controls, std::string_view typed) {
    for (const char key : typed) {
        if (key == ' ') {
            controls.paused = !controls.paused;
        } else if (key == ']') {
            controls.steps_per_frame = std::min(2 * controls.steps_per_frame, max_steps_per_frame);
        } else if (key == '[') {
            controls.steps_per_frame = std::max<std::uint64_t>(controls.steps_per_frame / 2, 1);
        }
    }
}

Stroke stroke_of(const window::Drag& drag, const Camera& camera) {
    const auto place_of = [&](window::Point pixel) {
        const window::Point place = camera.place_of(pixel);
        return std::array{static_cast<float>(place.x), static_cast<float>(place.y)};
    };
    const Ground paint = drag.button == window::Button::left ? full_food : wall;
    return {.from = place_of(drag.from),
            .to = place_of(drag.to),
            .radius = static_cast<float>(std::max(brush_pixels / camera.zoom, 1.0)),
            .paint = drag.with_shift ? open_ground : paint};
}

std::string title_of(const Colony& colony, const Controls& controls) {
    const Census census = colony.census();
    return fmt::format(
        "cleat ants: step {}, {}; {} delivered, {} left; zoom {:.2f}", io::with_commas(colony.steps()),
        controls.paused ? "paused" : io::counted(controls.steps_per_frame, "step") + " a frame",
        io::with_commas(census.delivered), io::with_commas(census.lying), controls.camera.zoom);
}

} // namespace

void run_live(Colony& colony, std::uint64_t steps, window::Window& window) {
    Artist artist{colony};
    Controls controls;
    for (bool quit = false; !quit && colony.steps() < steps;) {
        const auto next_frame = std::chrono::steady_clock::now() + frame_time;
        const window::Input input = window.input(controls.paused ? paused_frame_time : 0ms);
        quit = input.quit;
        move_camera(controls.camera, input, colony);
        set_pace(controls, input.typed);
        for (const window::Drag& drag : input.drags) {
            colony.paint(stroke_of(drag, controls.camera));
        }
        if (!controls.paused) {
            colony.advance(std::min(controls.steps_per_frame, steps - colony.steps()));
        }
        window.load(artist.draw(controls.camera));
        window.show({}, title_of(colony, controls));
        std::this_thread::sleep_until(next_frame);
    }
}

} // namespace cleat::ants
