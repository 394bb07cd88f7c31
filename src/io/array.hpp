#pragma once

#include "io/binary_array.hpp"
#include "io/options.hpp"

namespace cleat::io {

/// A whole array in memory, in C order and in this machine's byte order.
struct Array {
    ElementType type;
    Shape shape;
    std::vector<std::byte> bytes;
    std::vector<std::string> warnings; ///< for the user, with no "warning: "
};

/// Reads whatever open_input() reads, converted to `type`. A floating type takes the nearest value. It is
/// an error if a value is out of range, if an integer type gets a fraction, or if a cell is empty.
Array read_array(const std::string& path, const InputOptions& options, ElementType type);

/// The same for an array from open_array_or_table().
Array read_array(BinaryArray stored, ElementType type);

/// Gives each element of `stored`, which is not of long doubles, the nearest float. `stored` is used up.
void convert_to_floats(Dtype dtype, std::span<std::byte> stored, std::span<float> floats);

} // namespace cleat::io
