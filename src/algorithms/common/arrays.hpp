// The arrays of an algorithm: what it requires of the caller's, and its own temporary ones.
#pragma once

#include "core/scratch.hpp"

#include <cleat/detail/typed.hpp>

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace cleat::detail {

/// The unsigned integer of the same size.
ElementType bits_of(ElementType type);

/// The unsigned integer of the larger of two sizes.
inline ElementType wider_bits(ElementType one, ElementType other) {
    return bits_of(traits_of(one).size >= traits_of(other).size ? one : other);
}

inline TypedRegion as_bits(const TypedRegion& array) {
    return {array.region, bits_of(array.type)};
}

/// The type in which a kernel holds an element: 8-bit and 16-bit integers become int32.
inline ElementType widened(ElementType type) {
    return traits_of(type).size < 4 ? ElementType::int32 : type;
}

/// What a kernel reads to get the bits of widened elements.
inline TypedRegion as_widening_bits(const TypedRegion& array) {
    return widened(array.type) == array.type ? as_bits(array) : array;
}

/// The size that an element counts for in a batch. Bytes count double, since each takes a register.
inline std::size_t batched_size(ElementType type) {
    return std::max<std::size_t>(2, traits_of(type).size);
}

/// An array, and what the algorithm's declaration calls it.
struct NamedArray {
    std::string_view name;
    const TypedRegion& array;
};

/// Whether an output may be the very same elements as an input.
enum class InPlace { allowed, refused };

/// Throws unless `queue` may use the arrays now, and no output overlaps another array.
void require_arrays(const Queue& queue, std::string_view algorithm, std::initializer_list<NamedArray> inputs,
                    std::initializer_list<NamedArray> outputs, InPlace in_place = InPlace::refused);

void require_equal_sizes(std::string_view algorithm, const NamedArray& one, const NamedArray& other);

/// Throws unless `output` had room for the `count` results that an algorithm found.
void require_room(std::string_view algorithm, const NamedArray& output, std::uint64_t count);

/// Temporary elements of an algorithm.
class ScratchArray : public Scratch {
public:
    /// A lack of memory is reported as `algorithm`'s.
    ScratchArray(const Queue& queue, std::string_view algorithm, ElementType type, std::uint64_t count,
                 std::string_view contents = {});

    ElementType type() const { return type_; }
    TypedRegion array() const { return {region(), type_}; }

    /// Waits for one element.
    TypedValue read(std::uint64_t index) const;

private:
    ElementType type_;
};

} // namespace cleat::detail
