#pragma once

#include <cleat/detail/element_type.hpp>

#include <string>
#include <string_view>

namespace cleat::io {

using detail::ElementType;
using detail::traits_of;

/// How the elements of a binary array are stored.
struct Dtype {
    ElementType type = ElementType::float64; ///< bool is uint8
    bool swapped = false;                    ///< the byte order is not this machine's
    bool long_double = false;                ///< NumPy's longdouble, which `type` cannot express
    bool is_bool = false;                    ///< any byte but 0 stands for 1

    std::size_t size() const { return long_double ? sizeof(long double) : traits_of(type).size; }
    bool operator==(const Dtype&) const = default;
};

/// Reads a NumPy type name such as "float64", "f8" or ">i4". Throws where it names no real number type.
Dtype parse_dtype(std::string_view name);

/// "float64", "big-endian int32".
std::string describe(Dtype dtype);

/// The name that a .npy header gives to `type` in this machine's byte order, such as "<f8".
std::string npy_descr(ElementType type);

} // namespace cleat::io
