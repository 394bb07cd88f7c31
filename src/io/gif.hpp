#pragma once

#include "io/image.hpp"
#include "io/output_file.hpp"

#include <chrono>
#include <memory>
#include <string>

struct GifFileType;

namespace cleat::io {

/// An animation that plays in a loop. Frames go to the disk as they come, each with 256 colours of its own,
/// and the file appears on commit().
class GifWriter {
public:
    /// GIF counts `frame_time` in hundredths of a second.
    GifWriter(const std::filesystem::path& path, std::size_t width, std::size_t height,
              std::chrono::milliseconds frame_time);

    /// Throws if the frame is of another size.
    void add(const Image& frame);
    void commit();

private:
    void check(int status) const;

    OutputFile file_;
    std::chrono::milliseconds frame_time_;
    std::string encoded_; ///< what giflib has produced and the file has not yet taken
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif_;
};

} // namespace cleat::io
