#include "apps/ants/recording.hpp"

#include "io/gif.hpp"
#include "io/output_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cleat::ants {
namespace {

constexpr std::uint64_t steps_between_reports = 64;

bool is_frame_name(const std::string& name) {
    constexpr std::string_view prefix = "step-";
    constexpr std::size_t least_digits = 9;
    const std::size_t end = name.find_first_not_of("0123456789", prefix.size());
    return name.starts_with(prefix) && end != std::string::npos && end >= prefix.size() + least_digits &&
           name.substr(end) == ".png";
}

class Recorder {
public:
    Recorder(const Colony& colony, const Recording& recording)
        : colony_{colony}, recording_{recording}, camera_{Camera::overview(colony, recording.picture_size)} {
        if (recording.animation) {
            animation_.emplace(*recording.animation, camera_.size.width, camera_.size.height,
                               std::chrono::milliseconds{50});
        }
        if (recording.statistics) {
            statistics_.emplace(*recording.statistics);
            statistics_->write("step,food_left,food_carried,food_delivered\n");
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
            if (!std::exchange(has_frames_, true)) {
                recording_.frames->clear();
            }
            io::write_png(recording_.frames->path() / fmt::format("step-{:09}.png", colony_.steps()),
                          picture);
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
    bool has_frames_ = false;
    std::optional<Artist> artist_;
    std::optional<io::GifWriter> animation_;
    std::optional<io::OutputFile> statistics_;
};

} // namespace

std::unique_ptr<io::OutputFolder> claim_frames_folder(const std::filesystem::path& path) {
    return std::make_unique<io::OutputFolder>(path, "--frames",
                                              io::FolderContents{is_frame_name, io::is_own_png});
}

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
