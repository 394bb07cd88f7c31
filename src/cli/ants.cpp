// cleat ants.
#include "apps/ants/live.hpp"
#include "apps/ants/recording.hpp"
#include "base/units.hpp"
#include "command.hpp"
#include "compute_options.hpp"
#include "io/paths.hpp"
#include "json_text.hpp"
#include "picture_options.hpp"
#include "progress_bar.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace cleat::cli {
namespace {

class AntsCommand {
public:
    explicit AntsCommand(CLI::App& command) {
        const auto option = [&](const char* name, const char* value, const char* help) {
            return command.add_option(name)->type_name(value)->description(help);
        };
        ants_ = option("--ants", "N", "The number of ants")->default_str("20000");
        steps_ = option("--steps", "N", "The steps to make; a window has no limit unless this is given")
                     ->default_str("3000");
        seed_ = option("--seed", "N", "The same seed gives the same state on every device")->default_str("1");
        world_ =
            option("--world", "WORLD", "meadow, maze, bridge, or a PNG: red nest, green food, black walls")
                ->default_str("meadow");
        size_ = option("--size", "WxH", "The cells of a built-in world")->default_str("1024x576");
        scentless_ = command.add_flag("--no-pheromones")->description("Lay no trails");
        window_ = command.add_flag("--window")->description("Watch, zoom and paint in a window");
        out_ = option("--out", "FILE.png", "Write a picture of the last step");
        frames_ = option("--frames", "FOLDER", "Write a PNG of each recorded step")->excludes(window_);
        gif_ = option("--gif", "FILE.gif", "Write an animation of the recorded steps")->excludes(window_);
        stats_ =
            option("--stats", "FILE.csv", "Write the food counts of the recorded steps")->excludes(window_);
        every_ = option("--every", "N", "Record each Nth step")->default_str("25")->excludes(window_);
        picture_size_ =
            option("--picture-size", "WxH",
                   "The pixels of pictures or the window (default: the world's, up to 1024 a side)");
        compute_ = declare_compute_options(command);
    }

    int operator()() const {
        constexpr std::uint64_t endless = std::uint64_t{1} << 53;
        const ants::ColonyOptions options{.ants =
                                              static_cast<std::uint32_t>(count_in(*ants_, 1, 100'000'000)),
                                          .seed = count_in(*seed_, 0, endless),
                                          .pheromones = !*scentless_};
        const std::uint64_t steps = *window_ && !*steps_ ? endless : count_in(*steps_, 0, endless);
        const ants::World world = load_world();
        const std::uint64_t interval = count_in(*every_, 1, endless);
        const window::Size picture_size = picture_size_of(world);
        auto frames = *frames_ ? ants::claim_frames_folder(frames_->as<std::string>()) : nullptr;
        const ants::Recording recording{claim_output_in(*out_),   std::move(frames), claim_output_in(*gif_),
                                        claim_output_in(*stats_), interval,          picture_size};
        const auto window = *window_ ? window::open(recording.picture_size) : nullptr;

        ants::Colony colony{compute_->queue(), world, options};
        if (!window && !world.has_food_within_reach()) {
            fmt::print(stderr,
                       "warning: no food can be reached from the nest; food is green, and walls are dark\n");
        }
        const auto start = std::chrono::steady_clock::now();
        if (window) {
            ants::run_live(colony, steps, *window);
        }
        {
            ProgressBar bar{"step"};
            ants::run_and_record(colony, window ? 0 : steps, recording, bar.callback());
        }
        print(colony, std::chrono::steady_clock::now() - start);
        return exit_done;
    }

private:
    ants::World load_world() const {
        const auto name = world_->as<std::string>();
        if (std::ranges::count(ants::World::built_in_names, name) == 0 &&
            (name.find_first_of("./") != std::string::npos || io::is_present(name))) {
            if (*size_) {
                throw CLI::ValidationError{"--size",
                                           "a world from a picture has a cell for each of its pixels"};
            }
            return ants::World::from_picture(io::read_png(name));
        }
        const window::Size size = size_in(*size_);
        try {
            return ants::World::built_in(name, size.width, size.height);
        } catch (const Error& error) {
            throw CLI::ValidationError{error.what()};
        }
    }

    window::Size picture_size_of(const ants::World& world) const {
        if (*picture_size_) {
            return size_in(*picture_size_);
        }
        const std::size_t longer = std::max(world.width(), world.height());
        const std::size_t wanted = *window_ ? 1024 : std::min<std::size_t>(longer, 1024);
        return {world.width() * wanted / longer, world.height() * wanted / longer};
    }

    void print(const ants::Colony& colony, std::chrono::duration<double> time) const {
        const ants::Census food = colony.census();
        const std::string& device = colony.queue().device().info().name;
        const double rate = static_cast<double>(colony.steps()) / time.count();
        if (compute_->json) {
            fmt::print("{}\n", json_text({{"ants", colony.ants().size()},
                                          {"steps", colony.steps()},
                                          {"food_delivered", food.delivered},
                                          {"food_carried", food.carried},
                                          {"food_left", food.lying},
                                          {"state_hash", colony.state_hash()},
                                          {"device", device},
                                          {"steps_per_second", rate}}));
            return;
        }
        fmt::print("{} made {} on '{}', {:.0f} a second\n", base::counted(colony.ants().size(), "ant"),
                   base::counted(colony.steps(), "step"), device, rate);
        fmt::print("food: {} delivered, {} carried, {} left\n", base::with_commas(food.delivered),
                   base::with_commas(food.carried), base::with_commas(food.lying));
        fmt::print("state: {}\n", colony.state_hash());
    }

    CLI::Option* ants_;
    CLI::Option* steps_;
    CLI::Option* seed_;
    CLI::Option* world_;
    CLI::Option* size_;
    CLI::Option* scentless_;
    CLI::Option* window_;
    CLI::Option* out_;
    CLI::Option* frames_;
    CLI::Option* gif_;
    CLI::Option* stats_;
    CLI::Option* every_;
    CLI::Option* picture_size_;
    std::shared_ptr<const ComputeOptions> compute_;
};

} // namespace

Action declare_ants(CLI::App& command) {
    return AntsCommand{command};
}

} // namespace cleat::cli
