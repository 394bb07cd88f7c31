#include "apps/ants/recording.hpp"

#include "base/output_file.hpp"
#include "io/gif.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::ants {
namespace {

constexpr std::uint64_t steps_between_reports = 64;

/// Opens its files at once, so that a bad path ends the run before it begins.
class Recorder {
public:
    Recorder(const Colony& colony, const Recording& recording)
        : colony_{colony}, recording_{recording}, camera_{Camera::overview(colony, recording.picture_size)} {
        if (recording.picture) {
            const base::OutputFile trial{*recording.picture};
        }
        if (recording.animation) {
            animation_.emplace(*recording.animation, camera_.size.width, camera_.size.height,
                               std::chrono::milliseconds{50});
        }
        if (recording.statistics) {
            statistics_.emplace(*recording.statistics);
            statistics_->write("step,food_left,food_carried,food_delivered\n");
        }
        if (recording.frames) {
            std::filesystem::create_directories(*recording.frames);
        }
    }

    void record_moment() {
        if (statistics_) {
            const Census census = colony_.census();
            statistics_->write(fmt::format("{},{},{},{}\n", colony_.steps(), census.lying, census.carried,
                                           census.delivered));
        }
        if (!animation_ && !recording_.frames) {
            return;
        }
        const io::Image& picture = draw();
        if (animation_) {
            animation_->add(picture);
        }
        if (recording_.frames) {
            io::write_png(*recording_.frames / fmt::format("step-{:09}.png", colony_.steps()), picture);
        }
    }

    void finish() {
        if (animation_) {
            animation_->commit();
        }
        if (statistics_) {
            statistics_->commit();
        }
        if (recording_.picture) {
            io::write_png(*recording_.picture, draw());
        }
    }

private:
    const io::Image& draw() { return (artist_ ? *artist_ : artist_.emplace(colony_)).draw(camera_); }

    const Colony& colony_;
    const Recording& recording_;
    Camera camera_;
    std::optional<Artist> artist_;
    std::optional<io::GifWriter> animation_;
    std::optional<base::OutputFile> statistics_;
};

} // namespace

void run_and_record(Colony& colony, std::uint64_t steps, const Recording& recording,
                    const Progress& progress) {
    Recorder recorder{colony, recording};
    recorder.record_moment();
    for (std::uint64_t done = 0; done < steps;) {
        const std::uint64_t to_next_moment =
            std::min(recording.interval - done % recording.interval, steps - done);
        const std::uint64_t stretch = std::min(to_next_moment, steps_between_reports);
        colony.advance(stretch);
        done += stretch;
        if (stretch == to_next_moment) {
            recorder.record_moment();
        }
        if (progress && !progress(done, steps)) {
            throw Cancelled{};
        }
    }
    colony.queue().finish();
    recorder.finish();
}

} // namespace cleat::ants
