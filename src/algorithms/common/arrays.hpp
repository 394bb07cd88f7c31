// The arrays of an algorithm: what it requires of the caller's, and its own temporary ones.
#pragma once

#include "core/memory.hpp"
#include "core/scratch.hpp"

#include <cleat/detail/typed.hpp>

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace cleat::detail {

inline constexpr ValueType uint32_type = scalar_type(ElementType::uint32);
inline constexpr ValueType uint64_type = scalar_type(ElementType::uint64);

/// Neither a vector nor a struct.
inline bool is_number(const ValueType& type) {
    return type.scalar && type.width == 1;
}

inline bool is_floating(const ValueType& number) {
    return traits_of(*number.scalar).is_floating;
}

/// The unsigned integer of 1, 2, 4 or 8 bytes.
ValueType bits_of_size(std::size_t size);

/// The type in which an element is moved: a number's bits, which any device can hold.
inline ValueType moved_as(const ValueType& type) {
    return is_number(type) ? bits_of_size(type.size) : type;
}

inline TypedRegion as_moved(const TypedRegion& array) {
    return {array.region, moved_as(array.type)};
}

/// The type in which a kernel holds a number: those of 8 and 16 bits become int32.
inline ValueType widened(const ValueType& number) {
    return number.size < 4 ? scalar_type(ElementType::int32) : number;
}

/// What a kernel reads to get the bits of widened numbers.
inline ValueType widening_bits(const ValueType& number) {
    return number.size < 4 && !is_floating(number) ? number : moved_as(number);
}

/// The size that an element counts for in a batch. Bytes count double, since each takes a register.
inline std::size_t batched_size(const ValueType& type) {
    return std::max<std::size_t>(2, type.size);
}

/// An array, and what the algorithm's declaration calls it.
struct NamedArray {
    std::string_view name;
    const TypedRegion& array;
};

/// Whether an output may be the very same elements as an input.
enum class InPlace { allowed, refused };

void require_access(const Queue& queue, std::string_view algorithm, const Region& region, Use use);

void require_apart(std::string_view algorithm, const NamedArray& output, const NamedArray& other,
                   InPlace in_place);

/// Throws unless `queue` may write the arrays now, and none overlaps another.
void require_writable(const Queue& queue, std::string_view algorithm,
                      std::initializer_list<NamedArray> outputs);

/// Throws if the device cannot compute with the type.
void require_type(const Queue& queue, std::string_view algorithm, const ValueType& type);

/// Throws unless an array of integers can hold `highest`. `meaning` says what that number is.
void require_range(std::string_view algorithm, const NamedArray& output, std::uint64_t highest,
                   std::string_view meaning);

/// Temporary elements of an algorithm.
class ScratchArray : public Scratch {
public:
    /// A lack of memory is reported as `algorithm`'s.
    ScratchArray(const Queue& queue, std::string_view algorithm, const ValueType& type, std::uint64_t count,
                 std::string_view contents = {});

    const ValueType& type() const { return type_; }
    TypedRegion array() const { return {region(), type_}; }

private:
    ValueType type_;
};

} // namespace cleat::detail
