// Which G and M codes there are. A G code is held in tenths, so G59.1 is 591.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace cleat::carve {

/// A line may have one code of each group, and any number that have no effect here.
enum class CodeGroup : std::uint8_t {
    motion,
    cancel_cycle,
    non_modal,
    plane,
    units,
    distance,
    arc_distance,
    feed_mode,
    work_offset,
    cycle_return,
    blending,
    no_effect
};

inline constexpr std::size_t code_group_count = static_cast<std::size_t>(CodeGroup::no_effect) + 1;

namespace g {
inline constexpr int rapid = 0;
inline constexpr int line = 10;
inline constexpr int clockwise = 20;
inline constexpr int counterclockwise = 30;
inline constexpr int dwell = 40;
inline constexpr int set_offset = 100;
inline constexpr int plane_xy = 170;
inline constexpr int plane_zx = 180;
inline constexpr int plane_yz = 190;
inline constexpr int inches = 200;
inline constexpr int millimetres = 210;
inline constexpr int home = 280;
inline constexpr int second_home = 300;
inline constexpr int local_shift = 520;
inline constexpr int machine_coordinates = 530;
inline constexpr int old_inches = 700;
inline constexpr int old_millimetres = 710;
inline constexpr int chip_break = 730;
inline constexpr int left_tap = 740;
inline constexpr int drill = 810;
inline constexpr int dwell_drill = 820;
inline constexpr int peck = 830;
inline constexpr int tap = 840;
inline constexpr int bore = 850;
inline constexpr int stop_bore = 860;
inline constexpr int dwell_bore = 890;
inline constexpr int absolute = 900;
inline constexpr int absolute_centres = 901;
inline constexpr int incremental = 910;
inline constexpr int incremental_centres = 911;
inline constexpr int shift = 920;
inline constexpr int clear_shift = 921;
inline constexpr int suspend_shift = 922;
inline constexpr int restore_shift = 923;
inline constexpr int inverse_time = 930;
inline constexpr int per_minute = 940;
inline constexpr int per_revolution = 950;
inline constexpr int return_to_start = 980;
inline constexpr int return_to_r = 990;
} // namespace g

/// "G1", "G59.1".
std::string code_name(int code);

/// The code that a G word's number stands for. Throws Error if it is not supported.
int g_code(double number);

/// For a code from g_code().
CodeGroup group_of(int code);

enum class MEffect : std::uint8_t { none, unknown, change_tool, set_tool, end };

/// Throws Error for a code that would change the geometry.
MEffect m_effect(double number);

} // namespace cleat::carve
