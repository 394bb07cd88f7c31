#include "apps/mandelbrot/live.hpp"

#include "io/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

namespace cleat::mandelbrot {
namespace {

using namespace std::chrono_literals;

/// A scene appears three times, each better than the last.
enum class Stage { coarse, sharp, smooth, done };

Scene at_stage(Scene scene, Stage stage, Method method) {
    scene.iterations = scene.iteration_limit();
    scene.method = method; // larger pixels would take another method, and so another program
    scene.samples = stage == Stage::smooth ? scene.samples : 1;
    if (stage == Stage::coarse) {
        constexpr std::size_t coarseness = 4;
        Viewport& viewport = scene.viewport;
        viewport.size = {viewport.size.width / coarseness + 1, viewport.size.height / coarseness + 1};
        viewport.pixel_width *= coarseness;
        viewport.pixel_height *= coarseness;
    }
    return scene;
}

/// A rendering on another thread, so that the window answers at once. It is cancelled when this object ends.
class Errand {
public:
    Errand(Renderer& renderer, Scene scene)
        : scene_{std::move(scene)}, result_{std::async(std::launch::async, [this, &renderer] {
              return renderer.render(scene_, {}, stop_.get_token());
          })} {}
    ~Errand() { stop_.request_stop(); }

    const Scene& scene() const { return scene_; }
    bool is_done() const { return result_.wait_for(0s) == std::future_status::ready; }
    Rendering take() { return result_.get(); }

private:
    Scene scene_;
    std::stop_source stop_;
    std::future<Rendering> result_; ///< last, since its destructor waits for the thread
};

/// Returns whether the scene has changed.
bool steer(Scene& scene, const window::Input& input, const Scene& start, double finest) {
    bool changed = input.zoom != 1 || input.size != scene.viewport.size;
    for (const char key : input.typed) {
        const std::uint64_t iterations = scene.iteration_limit();
        if (key == '0') {
            scene = start;
        } else if (key == ']') {
            scene.iterations = std::min<std::uint64_t>(2 * iterations, Scene::max_iterations);
        } else if (key == '[') {
            scene.iterations = (iterations + 1) / 2;
        }
        changed = changed || key == '0' || key == ']' || key == '[';
    }
    window::Point pull = input.pan;
    for (const window::Drag& drag : input.drags) {
        pull.x += drag.to.x - drag.from.x;
        pull.y += drag.to.y - drag.from.y;
    }
    scene.viewport.size = input.size;
    scene.viewport.pan(pull);
    scene.viewport.zoom(input.zoom, input.pointer, finest);
    return changed || pull.x != 0 || pull.y != 0;
}

std::string title_of(const Scene& scene, Method method, Stage stage) {
    return fmt::format("cleat mandelbrot: width {:.3g}, {}, {}{}", scene.viewport.width(),
                       io::counted(scene.iteration_limit(), "iteration"), name_of(method),
                       stage == Stage::done ? "" : " ...");
}

} // namespace

Scene explore(Renderer& renderer, const Scene& start, window::Window& window) {
    const double finest = finest_pixel_of(start.method.value_or(deepest_method(renderer.devices())));
    Scene scene = start;
    Viewport shown = start.viewport;
    Stage stage = Stage::coarse;
    std::optional<Errand> errand;
    while (true) {
        const Method method = scene.method_on(renderer.devices());
        if (errand && errand->is_done()) {
            window.load(errand->take().picture);
            shown = errand->scene().viewport;
            errand.reset();
            stage = static_cast<Stage>(static_cast<int>(stage) + 1);
        }
        if (!errand && stage != Stage::done) {
            errand.emplace(renderer, at_stage(scene, stage, method));
        }
        // Until the new picture is ready, the last one moves and stretches in its place.
        window.show(scene.viewport.placement_of(shown), title_of(scene, method, stage));

        const window::Input input = window.input(errand ? 25ms : 1000ms);
        if (steer(scene, input, start, finest)) {
            errand.reset();
            stage = Stage::coarse;
        }
        if (input.quit) {
            return scene;
        }
    }
}

} // namespace cleat::mandelbrot
