#include "apps/carve/gcode/codes.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>
#include <set>

namespace cleat::carve {
namespace {

const std::map<int, CodeGroup>& supported_codes() {
    using enum CodeGroup;
    static const std::map<int, CodeGroup> codes = [] {
        std::map<int, CodeGroup> table;
        const auto add = [&](CodeGroup group, std::initializer_list<int> members) {
            for (const int code : members) {
                table.emplace(code, group);
            }
        };
        add(motion, {g::rapid, g::line, g::clockwise, g::counterclockwise, g::chip_break, g::left_tap,
                     g::drill, g::dwell_drill, g::peck, g::tap, g::bore, g::stop_bore, g::dwell_bore});
        add(cancel_cycle, {800});
        add(non_modal,
            {g::dwell, g::set_offset, g::home, g::second_home, g::local_shift, g::machine_coordinates,
             g::shift, g::clear_shift, g::suspend_shift, g::restore_shift});
        add(plane, {g::plane_xy, g::plane_zx, g::plane_yz});
        add(units, {g::inches, g::millimetres, g::old_inches, g::old_millimetres});
        add(distance, {g::absolute, g::incremental});
        add(arc_distance, {g::absolute_centres, g::incremental_centres});
        add(feed_mode, {g::inverse_time, g::per_minute, g::per_revolution});
        add(work_offset, {540, 550, 560, 570, 580, 590, 591, 592, 593});
        add(cycle_return, {g::return_to_start, g::return_to_r});
        add(blending, {610, 611, 640, 1870});
        // An exact stop, the tool's length (the tip follows the path), and codes that turn a feature off.
        add(no_effect, {90, 430, 490, 80, 150, 400, 500, 501, 670, 690, 970});
        return table;
    }();
    return codes;
}

struct RefusedCodes {
    double first;
    double last;
    const char* feature;
    const char* help;
};

constexpr const char* post_plain_moves = "have the post-processor write plain G0 to G3 moves instead";

constexpr std::array<RefusedCodes, 10> refused_g_codes{{
    {5, 5.3, "a spline", post_plain_moves},
    {16, 16, "polar coordinates", post_plain_moves},
    {31, 31, "probing", "remove the probing lines"},
    {38, 38.5, "probing", "remove the probing lines"},
    {41, 42.1, "cutter compensation", "have the CAM program offset the path (compensation 'in computer')"},
    {43.1, 43.5, "a changed tool offset", post_plain_moves},
    {51, 51.1, "scaling or mirroring", post_plain_moves},
    {65, 66.1, "a macro call", post_plain_moves},
    {68, 68.4, "rotated coordinates", post_plain_moves},
    {87, 88, "a boring cycle", post_plain_moves},
}};

constexpr std::array<RefusedCodes, 4> refused_m_codes{{
    {21, 22, "mirroring", post_plain_moves},
    {70, 73, "saved modes", post_plain_moves},
    {96, 99, "a subroutine", post_plain_moves},
    {198, 198, "a subroutine", post_plain_moves},
}};

template <std::size_t Count>
void refuse_listed(char letter, double number, const std::array<RefusedCodes, Count>& list) {
    for (const RefusedCodes& codes : list) {
        if (number >= codes.first && number <= codes.last) {
            throw Error{fmt::format("{}{:g} ({}) is not supported", letter, number, codes.feature),
                        codes.help};
        }
    }
}

} // namespace

std::string code_name(int code) {
    return fmt::format("G{:g}", code / 10.0);
}

int g_code(double number) {
    const double tenths = std::round(number * 10);
    if (std::abs(number * 10 - tenths) < 1e-3 && std::abs(tenths) < 1e4 &&
        supported_codes().contains(static_cast<int>(tenths))) {
        return static_cast<int>(tenths);
    }
    refuse_listed('G', number, refused_g_codes);
    throw Error{fmt::format("G{:g} is not supported", number), "remove it if it does not move the tool"};
}

CodeGroup group_of(int code) {
    return supported_codes().at(code);
}

MEffect m_effect(double number) {
    refuse_listed('M', number, refused_m_codes);
    if (number == 2 || number == 30) {
        return MEffect::end;
    }
    if (number == 6 || number == 61) {
        return number == 6 ? MEffect::change_tool : MEffect::set_tool;
    }
    // Pauses, the spindle, coolant, overrides and digital outputs.
    static const std::set<double> harmless{0,  1,  3,  4,  5,  7,  8,  9,  19, 29, 48, 49,
                                           50, 51, 52, 53, 60, 62, 63, 64, 65, 88, 89};
    return harmless.contains(number) ? MEffect::none : MEffect::unknown;
}

} // namespace cleat::carve
