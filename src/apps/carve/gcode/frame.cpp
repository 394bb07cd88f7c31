#include "apps/carve/gcode/frame.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace cleat::carve {
namespace {

constexpr double millimetres_per_inch = 25.4;
constexpr std::array<std::string_view, 9> work_offset_names{"G54", "G55",   "G56",   "G57",  "G58",
                                                            "G59", "G59.1", "G59.2", "G59.3"};

} // namespace

std::size_t work_offset_index(std::string_view name) {
    const auto* const found = std::ranges::find(work_offset_names, name);
    if (found == work_offset_names.end()) {
        throw Error{fmt::format("'{}' is not one of {}", name, fmt::join(work_offset_names, ", "))};
    }
    return static_cast<std::size_t>(found - work_offset_names.begin());
}

Frame::Frame(Machine& machine, const std::map<std::size_t, Point>& work_offsets) : machine_{machine} {
    for (const auto& [index, offset] : work_offsets) {
        work_offsets_.at(index) = offset;
    }
}

void Frame::set_modes(const Block& block) {
    if (const auto units = block.code(CodeGroup::units)) {
        is_in_inches_ = units == g::inches || units == g::old_inches;
    }
    if (const auto distance = block.code(CodeGroup::distance)) {
        is_incremental_ = distance == g::incremental;
    }
    if (const auto offset = block.code(CodeGroup::work_offset)) {
        active_ = work_offset_index(code_name(*offset));
    }
}

std::optional<double> Frame::take_length(Block& block, char letter) const {
    const std::optional<double> length = block.take(letter);
    return length && is_in_inches_ ? *length * millimetres_per_inch : length;
}

Target Frame::take_target(Block& block) const {
    Target target;
    for (std::size_t axis = 0; axis < target.size(); ++axis) {
        const std::optional<double> length = take_length(block, "XYZ"[axis]);
        if (length && !is_incremental_) {
            target[axis] = origin(axis) + *length;
        } else if (length && *length != 0) {
            target[axis] = machine_.require_position(axis) + *length;
        }
    }
    return target;
}

double Frame::origin(std::size_t axis) const {
    return work_offsets_[active_].value_or(Point{})[axis] + shift_[axis];
}

void Frame::set_offset(int code, Block& block) {
    if (code == g::set_offset) {
        set_work_offset(block);
    } else if (code == g::shift || code == g::local_shift) {
        for (std::size_t axis = 0; axis < shift_.size(); ++axis) {
            const std::optional<double> length = take_length(block, "XYZ"[axis]);
            if (length && code == g::shift) {
                make_position_read(*length, axis, shift_[axis], origin(axis) - shift_[axis]);
            } else if (length) {
                shift_[axis] = *length;
            }
        }
        saved_shift_ = shift_;
    } else {
        saved_shift_ = code == g::clear_shift ? Point{} : saved_shift_;
        shift_ = code == g::restore_shift ? saved_shift_ : Point{};
    }
}

void Frame::set_work_offset(Block& block) {
    const std::uint32_t kind = block.take_count('L', 0).value_or(0);
    const std::optional<std::uint32_t> number = block.take_count('P', 0);
    if ((kind != 2 && kind != 20) || !number || *number > work_offsets_.size()) {
        throw Error{"G10 is supported only with L2 or L20, and P0 to P9", "give tools with --tool"};
    }
    if (block.take('R').value_or(0) != 0) {
        throw Error{"G10 with R (rotated coordinates) is not supported"};
    }
    std::optional<Point>& offset = work_offsets_[*number == 0 ? active_ : *number - 1];
    offset = offset.value_or(Point{});
    for (std::size_t axis = 0; axis < offset->size(); ++axis) {
        const std::optional<double> length = take_length(block, "XYZ"[axis]);
        if (length && kind == 20) {
            make_position_read(*length, axis, (*offset)[axis], shift_[axis]);
        } else if (length) {
            (*offset)[axis] = *length;
        }
    }
}

/// Until the path has begun, the tool is simply where the file says that it is.
void Frame::make_position_read(double coordinate, std::size_t axis, double& offset, double other_offsets) {
    if (machine_.fix(axis) != Machine::Fix::known && !machine_.has_recorded()) {
        machine_.declare(axis, coordinate + offset + other_offsets);
    } else {
        offset = machine_.require_position(axis) - coordinate - other_offsets;
    }
}

void Frame::note_cut() {
    if (work_offsets_[active_]) {
        return;
    }
    if (unplaced_in_use_.value_or(active_) != active_) {
        throw Error{fmt::format("the job cuts under {} and {}, and does not say how far apart they are",
                                work_offset_names.at(*unplaced_in_use_), work_offset_names.at(active_)),
                    fmt::format("give it as in --work-offset {}=100,0,0", work_offset_names.at(active_))};
    }
    unplaced_in_use_ = active_;
}

} // namespace cleat::carve
