// The host's types as OpenCL C spells them.
#pragma once

#include <cleat/struct.hpp>

#include <string>

namespace cleat::detail {

/// As in "float4", or a described struct's name. A half is held as a ushort, since few devices have the type.
std::string device_name(const ValueType& type);

/// By the rules of OpenCL C.
std::size_t device_alignment(const ValueType& type);

/// Whether it is made of that scalar, or has a member that is.
bool holds(const ValueType& type, ElementType scalar);

} // namespace cleat::detail
