// Damaged G-code gives a sound toolpath or an error with a line. --gtest_shuffle --gtest_repeat=N tries
// other seeds.
#include "apps/carve/gcode/toolpath.hpp"

#include <cleat/error.hpp>
#include <gmock/gmock.h>

#include <random>

namespace cleat::carve {
namespace {

constexpr std::string_view sound_job = "%\nO12 (job)\nG21 G90 G17 G54\n#1=2 #<d>=[#1*-1.5]\nT1 M6\n"
                                       "G0 X1 Y2 Z5\nG1 Z#<d> F100\nG2 X5 I2\nG3 X9 R3\nG18 G2 I1\nG17\n"
                                       "G91 G1 X[sin[30]**2]\nG90 G0 Z5\nG92 X0\nG83 X1 R1 Z-4 Q2\nY4\nG80\n"
                                       "G10 L20 P2 X1\nG55 G0 X0\nG28 G91 Z0\nM30\n%\n";

constexpr std::array<std::string_view, 36> fragments{
    "\n",  "\r", "(",   ")",   "[",   "]",   "#",     "#<",   "=",         "-",       ".",     "/",
    "**",  "G2", "G19", "G20", "G53", "G73", "G90.1", "G91",  "G93",       "G28",     "G92.3", "G4",
    "R-1", "P2", "L3",  "K1",  "Z0",  "0",   "99999", "M61Q", "[10**308]", "atan[0]", "exp[",  "0.0000001"};

std::string damaged_job(std::mt19937& random) {
    std::string text{sound_job};
    for (auto edits = random() % 3 + 1; edits > 0; --edits) {
        const std::size_t at = random() % text.size();
        switch (random() % 5) {
        case 0:
            text[at] = static_cast<char>(random());
            break;
        case 1:
            text.erase(at, random() % 12);
            break;
        case 2:
            text.insert(at, text.substr(random() % text.size(), 20));
            break;
        default:
            text.insert(at, fragments.at(random() % fragments.size()));
        }
    }
    return text;
}

bool is_sound(const Toolpath& toolpath) {
    std::uint32_t line = 1;
    for (const Move& move : toolpath.moves) {
        if (!(move.path.length() < 4e6) || move.line < std::exchange(line, move.line)) {
            return false;
        }
    }
    return toolpath.seconds >= 0;
}

TEST(GcodeFuzz, EndsInAToolpathOrAnErrorWithItsLine) {
    const int seed = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
    std::mt19937 random{static_cast<unsigned>(seed)};
    constexpr int jobs = 20'000;
    int refused = 0;
    for (int job = 0; job < jobs; ++job) {
        const std::string text = damaged_job(random);
        try {
            ASSERT_TRUE(is_sound(interpret_gcode(text, "'job'"))) << text;
        } catch (const Error& error) {
            ASSERT_THAT(error.what(), testing::StartsWith("line ")) << text;
            ++refused;
        }
    }
    EXPECT_GT(refused, jobs / 20);
    EXPECT_LT(refused, jobs - jobs / 20);
}

TEST(GcodeFuzz, RefusesEndlessNesting) {
    for (const char opening : {'[', '-', '#'}) {
        EXPECT_THAT([&] { interpret_gcode("G0 X" + std::string(1'000'000, opening), "'job'"); },
                    testing::ThrowsMessage<Error>(testing::HasSubstr("nested over")));
    }
}

} // namespace
} // namespace cleat::carve
