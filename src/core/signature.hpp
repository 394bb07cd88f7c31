// A kernel's parameters, as its driver reports them.
#pragma once

#include "core/driver.hpp"

#include <cleat/detail/argument.hpp>
#include <cleat/signature.hpp>

namespace cleat::detail {

inline bool is_object(Space space) {
    return space == Space::image || space == Space::sampler || space == Space::other_object;
}

/// The number or vector type with this name, such as "float4".
std::optional<DataType> builtin_type(std::string_view name);

/// Typedefs and structs are left without a type. Without -cl-kernel-arg-info, every space is unknown.
Signature read_signature(cl_kernel kernel);

/// "float4", "12-byte struct", "8-byte struct of float", or a described struct's name.
std::string describe(const ValueType& type);

/// "kernel 'k': parameter 1, 'int n', <problem>".
Error argument_error(const Signature& signature, std::size_t index, std::string_view problem,
                     const std::string& help, ErrorKind kind = ErrorKind::usage, cl_int status = CL_SUCCESS);

} // namespace cleat::detail
