// cleat mandelbrot.
#include "apps/mandelbrot/comparison.hpp"
#include "apps/mandelbrot/live.hpp"
#include "base/units.hpp"
#include "command.hpp"
#include "compute_options.hpp"
#include "json_text.hpp"
#include "picture_options.hpp"
#include "progress_bar.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace cleat::cli {
namespace {

/// An option's value as so many numbers with commas between them.
template <std::size_t Count>
std::array<mpf_class, Count> coordinates_in(const CLI::Option& option) {
    const auto text = option.as<std::string>();
    std::vector<std::string> words = CLI::detail::split(text, ',');
    std::array<mpf_class, Count> numbers;
    for (std::size_t index = 0; index < Count; ++index) {
        auto number = words.size() == Count ? mandelbrot::parse_coordinate(CLI::detail::trim(words[index]))
                                            : std::nullopt;
        if (!number) {
            throw CLI::ValidationError{option.get_name(),
                                       fmt::format("'{}' is not {}: {} from -{:g} to {:g}", text,
                                                   option.get_type_name(), base::counted(Count, "number"),
                                                   mandelbrot::farthest, mandelbrot::farthest)};
        }
        numbers[index].swap(*number);
    }
    return numbers;
}

double seconds_in(std::chrono::duration<double> time) {
    return time.count();
}

/// What a run has to say, in both forms.
struct MandelbrotReport {
    Json json = Json::object();
    std::string text;

    void add(const mandelbrot::Scene& scene) {
        const mandelbrot::Viewport& viewport = scene.viewport;
        const std::string size = fmt::format("{}x{}", viewport.size.width, viewport.size.height);
        json["size"] = size;
        json["center"] = viewport.centre_text();
        json["width"] = viewport.width();
        json["iterations"] = scene.iteration_limit();
        text += fmt::format("view: --size {} --center={} --width {:.6g} --iterations {}\n", size,
                            viewport.centre_text(), viewport.width(), scene.iteration_limit());
    }

    void add(const mandelbrot::Rendering& rendering, const std::vector<Device>& devices) {
        json["inside"] = rendering.inside();
        json["method"] = name_of(rendering.method);
        json["seconds"] = rendering.time.count();
        text += fmt::format("inside: {} of {}, by the {} method, in {:.3f} s\n",
                            base::with_commas(rendering.inside()),
                            base::counted(rendering.picture.pixels.size(), "pixel"),
                            name_of(rendering.method), rendering.time.count());
        for (std::size_t index = 0; index < devices.size(); ++index) {
            const mandelbrot::Share& share = rendering.shares[index];
            const double fraction =
                static_cast<double>(share.rows) / static_cast<double>(rendering.picture.height);
            json["devices"].push_back({{"name", devices[index].info().name},
                                       {"share", fraction},
                                       {"launches", share.launches},
                                       {"longest_launch_seconds", seconds_in(share.longest_launch)}});
            text += fmt::format("  {:5.1f}% on '{}'; launches: {}, the longest {:.2f} ms\n", 100 * fraction,
                                devices[index].info().name, base::with_commas(share.launches),
                                1e3 * seconds_in(share.longest_launch));
        }
    }

    void add(const std::vector<mandelbrot::Timing>& timings) {
        text += "the same iterations, with one sample a pixel and no shortcuts:\n";
        for (const auto& [name, method, inside, time] : timings) {
            const double speedup = timings.front().time / time;
            json["comparison"].push_back({{"name", name},
                                          {"method", name_of(method)},
                                          {"inside", inside},
                                          {"seconds", time.count()},
                                          {"speedup", speedup}});
            text += fmt::format("  {:9.4f} s {:8.1f}x  {} ({}, {} inside)\n", time.count(), speedup, name,
                                name_of(method), base::with_commas(inside));
        }
    }
};

class MandelbrotCommand {
public:
    explicit MandelbrotCommand(CLI::App& command) {
        const auto option = [&](const char* name, const char* value, const char* help) {
            return command.add_option(name)->type_name(value)->description(help);
        };
        const std::vector<std::string> methods{mandelbrot::method_names.begin(),
                                               mandelbrot::method_names.end()};
        size_ = option("--size", "WxH", "Pixels; with --view, the default has that view's shape")
                    ->default_str("1024x768");
        view_ = option("--view", "X0,X1,Y0,Y1", "The edges of the picture");
        centre_ = option("--center", "X,Y", "Its middle, with any number of digits")
                      ->default_str("-0.7,0")
                      ->excludes(view_);
        width_ = option("--width", "W", "Its width around --center, such as 1e-100")
                     ->default_str("3.4")
                     ->excludes(view_);
        iterations_ =
            option("--iterations", "N", "The limit (default: 1000, and 500 more for each tenfold zoom)");
        samples_ = option("--samples", "N", "Samples for each pixel, against jagged edges")->default_str("4");
        method_ = option("--method", "NAME", "The default is the fastest that is precise enough")
                      ->check(CLI::IsMember{methods});
        out_ = option("--out", "FILE.png", "Write the picture; with --window, the last view");
        window_ = command.add_flag("--window")->description("Pan and zoom in a window");
        compare_ = command.add_flag("--compare")
                       ->description("Also time one CPU core against each device")
                       ->excludes(window_);
        compute_ = declare_compute_options(command);
    }

    int operator()() const {
        mandelbrot::Scene scene = requested_scene();
        const std::optional out = claim_output_in(*out_);
        mandelbrot::Renderer renderer{compute_->team()};
        if (*window_) {
            scene = mandelbrot::explore(renderer, scene, *window::open(scene.viewport.size));
        }

        MandelbrotReport report;
        report.add(scene);
        if (out || !*window_) {
            const mandelbrot::Rendering rendering = renderer.render(scene, ProgressBar{"row"}.callback());
            report.add(rendering, renderer.devices());
            if (out) {
                io::write_png(*out, rendering.picture);
            }
        }
        if (*compare_) {
            report.add(
                mandelbrot::compare(scene, compute_->names_device() ? renderer.devices() : Device::all(),
                                    {.memory_limit = compute_->memory_limit}, ProgressBar{"row"}.callback()));
        }
        fmt::print("{}", compute_->json ? json_text(report.json) + '\n' : report.text);
        return exit_done;
    }

private:
    mandelbrot::Scene requested_scene() const {
        mandelbrot::Scene scene{.viewport = *view_ ? viewport_between_edges() : viewport_around_centre(),
                                .samples = static_cast<std::uint32_t>(count_in(*samples_, 1, 1024))};
        if (*iterations_) {
            scene.iterations = count_in(*iterations_, 1, mandelbrot::Scene::max_iterations);
        }
        if (*method_) {
            const auto& names = mandelbrot::method_names;
            scene.method = static_cast<mandelbrot::Method>(
                std::ranges::find(names, method_->as<std::string>()) - names.begin());
        }
        return scene;
    }

    mandelbrot::Viewport viewport_around_centre() const {
        const auto [x, y] = coordinates_in<2>(*centre_);
        const auto [width] = coordinates_in<1>(*width_);
        if (width <= 0) {
            throw CLI::ValidationError{"--width",
                                       fmt::format("{} is not above 0", width_->as<std::string>())};
        }
        return mandelbrot::Viewport::around(x, y, width.get_d(), size_in(*size_));
    }

    mandelbrot::Viewport viewport_between_edges() const {
        const std::array edges = coordinates_in<4>(*view_);
        if (edges[0] >= edges[1] || edges[2] >= edges[3]) {
            throw CLI::ValidationError{
                "--view",
                fmt::format("'{}' is not X0,X1,Y0,Y1 with X0 < X1 and Y0 < Y1", view_->as<std::string>())};
        }
        if (*size_) {
            return mandelbrot::Viewport::between(edges, size_in(*size_));
        }
        const double aspect = mpf_class{(edges[1] - edges[0]) / (edges[3] - edges[2])}.get_d();
        const auto side = [](double ratio) {
            return static_cast<std::size_t>(std::clamp(std::round(1024 * ratio), 1.0, 1024.0));
        };
        return mandelbrot::Viewport::between(edges, {side(aspect), side(1 / aspect)});
    }

    CLI::Option* size_;
    CLI::Option* view_;
    CLI::Option* centre_;
    CLI::Option* width_;
    CLI::Option* iterations_;
    CLI::Option* samples_;
    CLI::Option* method_;
    CLI::Option* out_;
    CLI::Option* window_;
    CLI::Option* compare_;
    std::shared_ptr<const ComputeOptions> compute_;
};

} // namespace

Action declare_mandelbrot(CLI::App& command) {
    return MandelbrotCommand{command};
}

} // namespace cleat::cli
