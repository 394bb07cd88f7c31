// Captions for pictures, in capitals of 5 x 7 dots.
#pragma once

#include "io/image.hpp"

#include <string_view>

namespace cleat::som {

/// In dots, with the space around a letter.
inline constexpr std::size_t letter_width = 6;
inline constexpr std::size_t line_height = 10;

struct Caption {
    std::size_t left;
    std::size_t top;
    std::size_t width; ///< what does not fit is left out
    std::size_t dot;   ///< the pixels along a dot's side
};

/// `text` is UTF-8. What has no letter here is drawn as a question mark.
void draw_text(io::Image& image, const Caption& caption, std::string_view text);

} // namespace cleat::som
