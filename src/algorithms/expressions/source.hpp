// The OpenCL C for a call's bindings. It comes before the algorithm's own.
#pragma once

#include "algorithms/expressions/term.hpp"

#include <span>

namespace cleat::detail {

struct SourceRequest {
    const Terms& terms;
    std::span<const ValueType> other_types; ///< that the algorithm's macros name
    std::string_view kernels;               ///< the algorithm's source, whose names the user's must not meet
    std::size_t pack = 1;                   ///< the elements that name_pack() gives at once
    bool uses_ptx = false;
};

std::string bound_source(const SourceRequest& request);

/// What the algorithm's source calls a type.
std::string kernel_name(const ValueType& type);

/// What an expression sees: a half is a float there.
std::string computed_name(const ValueType& type);

/// The unsigned type in which `size` bytes are loaded at once, for a power of two up to 16.
std::string_view pack_name(std::size_t size);

} // namespace cleat::detail
