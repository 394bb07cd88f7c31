// A kernel's parameters, as its driver reports them.
#pragma once

#include "core/driver.hpp"

#include <cleat/detail/argument.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cleat::detail {

/// Where a parameter's data is. `other_object` is a pipe or a device's queue.
enum class Space { unknown, value, global, constant, local, image, sampler, other_object };

inline bool is_object(Space space) {
    return space == Space::image || space == Space::sampler || space == Space::other_object;
}

struct Parameter {
    std::string name;
    std::string type_name; ///< as declared, without a pointer's star
    Space space = Space::unknown;
    bool is_const = false;         ///< of what a pointer points to
    std::optional<ValueType> type; ///< of the value or the pointee; none for void, or if it could not be had
};

struct Signature {
    std::string kernel;
    std::vector<Parameter> parameters;
};

/// The number or vector type with this name, such as "float4".
std::optional<ValueType> builtin_type(std::string_view name);

/// Typedefs and structs are left without a type. Without -cl-kernel-arg-info, every space is unknown.
Signature read_signature(cl_kernel kernel);

/// "float4", "12-byte struct", or "8-byte struct of float".
std::string describe(const ValueType& type);

/// "__global const float* x".
std::string describe(const Parameter& parameter);

/// "add(__global const float* x, int n)".
std::string describe(const Signature& signature);

} // namespace cleat::detail
