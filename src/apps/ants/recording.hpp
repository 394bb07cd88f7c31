// Runs a colony without a window, and writes down what happens.
#pragma once

#include "apps/ants/artist.hpp"
#include "io/output_folder.hpp"

#include <optional>

namespace cleat::ants {

struct Recording {
    std::optional<std::filesystem::path> picture;    ///< a PNG of the last step
    std::unique_ptr<io::OutputFolder> frames;        ///< for a PNG of each moment
    std::optional<std::filesystem::path> animation;  ///< a GIF with a frame for each moment
    std::optional<std::filesystem::path> statistics; ///< CSV with a row for each moment
    std::uint64_t interval = 1; ///< the steps between moments; the first and last are moments too
    window::Size picture_size;
};

/// Its earlier frames are removed when the first new one is drawn.
std::unique_ptr<io::OutputFolder> claim_frames_folder(const std::filesystem::path& path);

void run_and_record(Colony& colony, std::uint64_t steps, const Recording& recording,
                    const Progress& progress);

} // namespace cleat::ants
