#include "apps/som/files/lettering.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace cleat::som {
namespace {

constexpr std::string_view alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ .,:-+_/()[]%?";
constexpr std::size_t letter_height = 7;
constexpr std::size_t letters_in_band = 17;

/// The alphabet, in bands.
constexpr std::array<std::string_view, 3 * letter_height> letter_art{
    ".###. ..#.. .###. ####. ...#. ##### .###. ##### .###. .###. .###. ####. .#### ####. ##### ##### .####",
    "#...# .##.. #...# ....# ..##. #.... #.... ....# #...# #...# #...# #...# #.... #...# #.... #.... #....",
    "#..## ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# #...# #...# #.... #...# #.... #.... #....",
    "#.#.# ..#.. ..##. .###. #..#. ....# ####. ..#.. .###. .#### ##### ####. #.... #...# ####. ####. #..##",
    "##..# ..#.. .#... ....# ##### ....# #...# ..#.. #...# ....# #...# #...# #.... #...# #.... #.... #...#",
    "#...# ..#.. #.... ....# ...#. #...# #...# .#... #...# ....# #...# #...# #.... #...# #.... #.... #...#",
    ".###. .###. ##### ####. ...#. .###. .###. .#... .###. .###. #...# ####. .#### ####. ##### #.... .####",
    "#...# .###. ....# #...# #.... #...# #...# .###. ####. .###. ####. .#### ##### #...# #...# #...# #...#",
    "#...# ..#.. ....# #..#. #.... ##.## ##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# #...#",
    "#...# ..#.. ....# #.#.. #.... #.#.# ##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# .#.#.",
    "##### ..#.. ....# ##... #.... #.#.# #.#.# #...# ####. #...# ####. .###. ..#.. #...# #...# #.#.# ..#..",
    "#...# ..#.. ....# #.#.. #.... #...# #..## #...# #.... #.#.# #..#. ....# ..#.. #...# .#.#. #.#.# .#.#.",
    "#...# ..#.. #...# #..#. #.... #...# #..## #...# #.... #..#. #...# ....# ..#.. #...# .#.#. ##.## #...#",
    "#...# .###. .###. #...# ##### #...# #...# .###. #.... .##.# #...# ####. ..#.. .###. ..#.. #...# #...#",
    "#...# ##### ..... ..... ..... ..... ..... ..... ..... ....# ...#. .#... .###. .###. ##..# .###.",
    "#...# ....# ..... ..... ..... ..#.. ..... ..#.. ..... ...#. ..#.. ..#.. .#... ...#. ##.#. #...#",
    ".#.#. ...#. ..... ..... ..... ..#.. ..... ..#.. ..... ...#. .#... ...#. .#... ...#. ...#. ....#",
    "..#.. ..#.. ..... ..... ..... ..... .###. ##### ..... ..#.. .#... ...#. .#... ...#. ..#.. ..##.",
    "..#.. .#... ..... ..... ..#.. ..#.. ..... ..#.. ..... .#... .#... ...#. .#... ...#. .#... ..#..",
    "..#.. #.... ..... .##.. ..#.. ..#.. ..... ..#.. ..... .#... ..#.. ..#.. .#... ...#. .#.## .....",
    "..#.. ##### ..... .##.. .#... ..... ..... ..... ##### #.... ...#. .#... .###. .###. #..## ..#..",
};

void draw_letter(io::Image& image, std::size_t left, std::size_t top, std::size_t dot, std::size_t letter) {
    constexpr io::Rgb ink{32, 32, 32};
    for (std::size_t y = 0; y < letter_height * dot; ++y) {
        const std::string_view line = letter_art.at(letter / letters_in_band * letter_height + y / dot);
        for (std::size_t x = 0; x < (letter_width - 1) * dot; ++x) {
            if (line[letter % letters_in_band * letter_width + x / dot] == '#') {
                image.at(left + x, top + y) = ink;
            }
        }
    }
}

} // namespace

void draw_text(io::Image& image, const Caption& caption, std::string_view text) {
    const std::size_t step = letter_width * caption.dot;
    std::size_t used = 0;
    for (const char character : text) {
        const auto byte = static_cast<unsigned char>(character);
        const bool continues_character = (byte & 0xc0) == 0x80;
        if (!continues_character && used + step <= caption.width) {
            const std::size_t letter = alphabet.find(static_cast<char>(std::toupper(byte)));
            draw_letter(image, caption.left + used, caption.top, caption.dot,
                        std::min(letter, alphabet.size() - 1));
            used += step;
        }
    }
}

} // namespace cleat::som
