// A kernel's parameters, for programs that only learn them at run time.
#pragma once

#include <cleat/detail/element_type.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cleat {

/// int8, uint8, int16, uint16, int32, uint32, int64, uint64, float16, float32 or float64.
using detail::ElementType;

/// A number, a vector of numbers, or, with no `scalar`, a struct of `size` bytes.
struct DataType {
    std::optional<ElementType> scalar;
    std::size_t width = 1;
    std::size_t size = 0;

    /// A vector of three has the size of one of four.
    static constexpr DataType of(ElementType element, std::size_t lanes = 1) {
        return {element, lanes, traits_of(element).size * std::bit_ceil(lanes)};
    }

    bool operator==(const DataType& other) const = default;
};

/// Where a parameter's data is. `other_object` is a pipe or a device's queue. It is `unknown` in an adopted
/// kernel whose program was built without -cl-kernel-arg-info.
enum class Space { unknown, value, global, constant, local, image, sampler, other_object };

/// What kernels do with an image.
enum class ImageAccess { read_only, write_only, read_write };

struct Parameter {
    std::string name;
    std::string type_name; ///< as declared, without a pointer's star
    Space space = Space::unknown;
    bool is_const = false;        ///< of what a pointer points to
    std::optional<DataType> type; ///< of the value or the pointee; none for void, or if it could not be had
    ImageAccess access = ImageAccess::read_only; ///< of an image
};

struct Signature {
    std::string kernel;
    std::vector<Parameter> parameters;
};

/// "float4", or "12-byte struct".
std::string describe(const DataType& type);

/// "__global const float* x".
std::string describe(const Parameter& parameter);

/// "add(__global const float* x, int n)".
std::string describe(const Signature& signature);

} // namespace cleat
