// Sets of bytes.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace cleat::check {

struct Range {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    std::uint64_t size() const { return end - begin; }
    bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
    bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
    bool operator==(const Range&) const = default;
};

/// A box of bytes: slices of rows of `width` bytes. A plain range is one row.
struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t width = 0;
    std::uint64_t rows = 1;
    std::uint64_t row_pitch = 0;
    std::uint64_t slices = 1;
    std::uint64_t slice_pitch = 0;

    std::uint64_t bytes() const { return width * rows * slices; }
    std::uint64_t row_count() const { return rows * slices; }
    Range row(std::uint64_t index) const {
        const std::uint64_t begin = offset + index / rows * slice_pitch + index % rows * row_pitch;
        return {begin, begin + width};
    }

    /// From the first byte to the last. The end saturates where it would overflow.
    Range hull() const;
    bool is_contiguous() const { return hull().size() == bytes(); }
    bool overlaps(const Extent& other) const;
    bool contains(const Extent& other) const;
    bool operator==(const Extent&) const = default;
};

class RangeSet {
public:
    void add(Range range);
    void add(const Extent& extent);
    void remove(Range range);
    bool contains(Range range) const;

    /// The parts of a range or box that are not in the set, in ascending order.
    std::vector<Range> gaps(Range range) const;
    std::vector<Range> gaps(const Extent& extent) const;

private:
    std::map<std::uint64_t, std::uint64_t> ends_; ///< by begin; the ranges neither overlap nor touch
};

} // namespace cleat::check
