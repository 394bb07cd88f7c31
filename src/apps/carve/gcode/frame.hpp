#pragma once

#include "apps/carve/gcode/block.hpp"

namespace cleat::carve {

/// Turns a file's coordinates into the stock's: units, G90 and G91, work offsets and shifts. The stock's
/// coordinates are those in which all offsets are 0. Faults throw Error.
class Frame {
public:
    Frame(Machine& machine, const std::map<std::size_t, Point>& work_offsets);

    void set_modes(const Block& block);
    bool is_incremental() const { return is_incremental_; }
    bool is_in_inches() const { return is_in_inches_; }

    /// Takes a word, in millimetres.
    std::optional<double> take_length(Block& block, char letter) const;

    /// Takes X, Y and Z.
    Target take_target(Block& block) const;

    /// The stock's coordinate of the file's 0.
    double origin(std::size_t axis) const;

    /// Runs G10, G52, or one of G92 to G92.3.
    void set_offset(int code, Block& block);

    /// Throws if cuts are made under two work offsets that nothing has placed.
    void note_cut();

private:
    void set_work_offset(Block& block);
    void make_position_read(double coordinate, std::size_t axis, double& offset, double other_offsets);

    Machine& machine_;
    bool is_incremental_ = false;
    bool is_in_inches_ = false;
    std::array<std::optional<Point>, 9> work_offsets_;
    std::size_t active_ = 0;
    std::optional<std::size_t> unplaced_in_use_;
    Point shift_{};
    Point saved_shift_{};
};

} // namespace cleat::carve
