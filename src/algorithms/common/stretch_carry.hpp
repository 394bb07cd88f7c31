// The host's side of stretch_carry.cl.
#pragma once

#include "algorithms/common/tiled_program.hpp"
#include "core/device_types.hpp"

namespace cleat::detail {

/// No less than a Carry's size.
inline std::size_t stretch_carry_size(const ValueType& element) {
    constexpr std::size_t count_size = sizeof(std::uint64_t);
    return (element.size + count_size - 1) / count_size * count_size +
           std::max(count_size, device_alignment(element));
}

/// Defines ELEMENT too.
inline void define_stretch_carry(TiledProgram& program, const ValueType& element) {
    const ValueType half = is_number(element) && element.size == 8 ? uint64_type : program.index_type();
    program.define("ELEMENT", element);
    program.define("CARRY_HALF", half);
    if (is_number(element)) { // NVIDIA's compiler does better with a vector than with a struct
        program.define("CARRY", half == uint64_type ? "ulong2" : "uint2");
    }
}

} // namespace cleat::detail
