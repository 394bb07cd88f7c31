// Integers whose type is only known at run time.
#pragma once

#include <cleat/detail/element_type.hpp>

#include <bit>
#include <cstdint>
#include <cstring>

namespace cleat::detail {

/// The bits of an integer of any type, extended by its sign.
inline std::uint64_t widened(const void* integer, ElementType type) {
    static_assert(std::endian::native == std::endian::little);
    const std::size_t unused_bits = 64 - 8 * traits_of(type).size;
    std::uint64_t bits = 0;
    std::memcpy(&bits, integer, traits_of(type).size);
    return traits_of(type).is_signed
               ? static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << unused_bits) >> unused_bits)
               : bits;
}

inline std::uint64_t highest_of(ElementType type) {
    const ElementTraits& traits = traits_of(type);
    return UINT64_MAX >> (64 - 8 * traits.size + (traits.is_signed ? 1 : 0));
}

inline std::int64_t lowest_of(ElementType type) {
    return traits_of(type).is_signed ? -1 - static_cast<std::int64_t>(highest_of(type)) : 0;
}

} // namespace cleat::detail
