#pragma once

#include "apps/carve/gcode/arc.hpp"
#include "apps/carve/gcode/drilling.hpp"

namespace cleat::carve {

/// Keeps the modes of a control, and runs blocks in the order of RS274/NGC. Faults throw Error.
class Interpreter {
public:
    Interpreter(Machine& machine, const GcodeOptions& options)
        : machine_{machine}, frame_{machine, options.work_offsets} {}

    /// Returns whether the block ends the program.
    bool run(Block& block);

private:
    void set_modes(Block& block);
    void set_rates(Block& block);
    bool run_m_codes(Block& block);
    void run_non_modal(int code, Block& block);
    void go_away(Block& block, bool through_target);
    void run_motion(Block& block);
    void run_arc(Block& block);
    PlanePoint take_centre(Block& block, const Arc& arc);

    Machine& machine_;
    Frame frame_;
    std::optional<Drilling> drilling_;
    int motion_ = g::rapid; ///< G0 to G3, which a cycle leaves as it is
    std::optional<int> cycle_;
    int plane_ = g::plane_xy;
    int arc_distance_ = g::incremental_centres;
    int feed_mode_ = g::per_minute;
    int cycle_return_ = g::return_to_start;
    double feed_ = 0; ///< millimetres, or moves under G93, for each minute or revolution
    double spindle_speed_ = 0;
    std::uint32_t selected_tool_ = 0;
    bool has_changed_tool_ = false;
};

} // namespace cleat::carve
