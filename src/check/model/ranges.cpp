#include "check/model/ranges.hpp"

#include <algorithm>

namespace cleat::check {
namespace {

std::uint64_t advance_saturating(std::uint64_t start, std::uint64_t count, std::uint64_t step) {
    std::uint64_t result = 0;
    const bool overflows =
        __builtin_mul_overflow(count, step, &result) || __builtin_add_overflow(start, result, &result);
    return overflows ? UINT64_MAX : result;
}

} // namespace

Range Extent::hull() const {
    if (width == 0 || rows == 0 || slices == 0) {
        return {offset, offset};
    }
    const std::uint64_t last_slice = advance_saturating(offset, slices - 1, slice_pitch);
    return {offset, advance_saturating(advance_saturating(last_slice, rows - 1, row_pitch), 1, width)};
}

bool Extent::overlaps(const Extent& other) const {
    if (!hull().overlaps(other.hull())) {
        return false;
    }
    std::uint64_t mine = 0;
    std::uint64_t theirs = 0;
    while (mine < row_count() && theirs < other.row_count()) {
        if (row(mine).overlaps(other.row(theirs))) {
            return true;
        }
        ++(row(mine).end <= other.row(theirs).begin ? mine : theirs);
    }
    return false;
}

bool Extent::contains(const Extent& other) const {
    return *this == other || (is_contiguous() && hull().contains(other.hull()));
}

void RangeSet::add(Range range) {
    if (range.size() == 0 || contains(range)) {
        return;
    }
    auto next = ends_.upper_bound(range.begin);
    if (next != ends_.begin() && std::prev(next)->second >= range.begin) {
        range.begin = (--next)->first;
    }
    while (next != ends_.end() && next->first <= range.end) {
        range.end = std::max(range.end, next->second);
        next = ends_.erase(next);
    }
    ends_.emplace_hint(next, range.begin, range.end);
}

void RangeSet::add(const Extent& extent) {
    if (extent.is_contiguous() || contains(extent.hull())) {
        add(extent.hull());
        return;
    }
    for (std::uint64_t row = 0; row < extent.row_count(); ++row) {
        add(extent.row(row));
    }
}

void RangeSet::remove(Range range) {
    if (range.size() == 0) {
        return;
    }
    add(range);
    const auto holder = std::prev(ends_.upper_bound(range.begin));
    if (holder->second > range.end) {
        ends_.emplace(range.end, holder->second);
    }
    if (holder->first < range.begin) {
        holder->second = range.begin;
    } else {
        ends_.erase(holder);
    }
}

bool RangeSet::contains(Range range) const {
    const auto next = ends_.upper_bound(range.begin);
    return next != ends_.begin() && std::prev(next)->second >= range.end;
}

std::vector<Range> RangeSet::gaps(Range range) const {
    std::vector<Range> found;
    auto next = ends_.upper_bound(range.begin);
    if (next != ends_.begin()) {
        range.begin = std::max(range.begin, std::prev(next)->second);
    }
    for (; next != ends_.end() && next->first < range.end; ++next) {
        found.push_back({range.begin, next->first});
        range.begin = next->second;
    }
    if (range.begin < range.end) {
        found.push_back(range);
    }
    return found;
}

std::vector<Range> RangeSet::gaps(const Extent& extent) const {
    if (extent.is_contiguous() || contains(extent.hull())) {
        return gaps(extent.hull());
    }
    std::vector<Range> found;
    for (std::uint64_t row = 0; row < extent.row_count(); ++row) {
        const std::vector<Range> in_row = gaps(extent.row(row));
        found.insert(found.end(), in_row.begin(), in_row.end());
    }
    return found;
}

} // namespace cleat::check
