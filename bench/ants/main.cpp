// A million ants in 2048 x 2048 cells: against one thread of C++, then over a long run, and what a frame
// costs.
#include "apps/ants/artist.hpp"
#include "measure.hpp"
#include "reference.hpp"

#include <sys/resource.h>

namespace cleat::bench {
namespace {

std::string steps_a_second(std::uint64_t steps, double seconds) {
    return fmt::format("{:.0f}", static_cast<double>(steps) / seconds);
}

double seconds_for(ants::Colony& colony, std::uint64_t steps) {
    return seconds_of([&] {
        colony.advance(steps);
        colony.queue().finish();
    });
}

void race(ants::Colony& colony, ants::ReferenceColony& reference) {
    constexpr std::uint64_t steps = 10;
    const std::vector<double> seconds =
        median_seconds({[&] { seconds_for(colony, steps); }, [&] { reference.advance(steps); }}, 5);
    require(reference.matches(colony), "the colony differs from the reference");
    print_header({"Steps a second", "cleat", "One thread of C++"});
    print_row(
        {fmt::format("The first {}", colony.steps()), steps_a_second(steps, seconds[0]),
         fmt::format("{} ({})", steps_a_second(steps, seconds[1]), speed_ratio(seconds[0], seconds[1]))});
}

void endure(ants::Colony& colony) {
    print_header({"Up to step", "Steps a second", "Delivered", "Device bytes", "Peak host KiB"});
    for (const std::uint64_t end : {2'000U, 10'000U, 50'000U, 100'000U}) {
        const std::uint64_t steps = end - colony.steps();
        const double seconds = seconds_for(colony, steps);
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        print_row(
            {std::to_string(end), steps_a_second(steps, seconds), std::to_string(colony.census().delivered),
             std::to_string(colony.queue().context().memory_in_use()), std::to_string(usage.ru_maxrss)});
    }
}

void time_frames(const ants::Colony& colony) {
    ants::Artist artist{colony};
    const ants::Camera camera = ants::Camera::overview(colony, {1920, 1080});
    std::vector<io::Rgb> pixels = artist.draw(camera).pixels;
    const Buffer<io::Rgb> frame = colony.queue().upload(pixels);
    const std::vector<double> seconds =
        median_seconds({[&] { artist.draw(camera); }, [&] { colony.queue().read(frame, pixels); }});
    print_header({"A frame of 1920 x 1080, drawn and copied to the host", "The copy alone"});
    print_row({milliseconds(seconds[0]), milliseconds(seconds[1])});
}

} // namespace

void run(const Queue& queue, const Arguments& /*arguments*/) {
    const ants::World world = ants::World::built_in("meadow", 2048, 2048);
    const ants::ColonyOptions options{.ants = 1'000'000};
    ants::Colony colony{queue, world, options};
    ants::ReferenceColony reference{world, options};
    race(colony, reference);
    time_frames(colony);
    if (!on_cpu(queue)) {
        endure(colony);
    }
}

} // namespace cleat::bench
