#include "runner/arrays.hpp"

#include "io/array.hpp"
#include "io/npy.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::runner {
namespace {

/// A vector of three is stored like one of four.
std::vector<std::byte> with_stride(std::span<const std::byte> bytes, std::size_t old_stride,
                                   std::size_t new_stride) {
    std::vector<std::byte> spaced(bytes.size() / old_stride * new_stride);
    for (std::size_t element = 0; element < bytes.size() / old_stride; ++element) {
        std::copy_n(&bytes[element * old_stride], std::min(old_stride, new_stride),
                    &spaced[element * new_stride]);
    }
    return spaced;
}

std::size_t packed_size(const DataType& type) {
    return type.width * traits_of(*type.scalar).size;
}

} // namespace

KernelArray read_kernel_array(const InputFile& input, const DataType& type,
                              std::vector<std::string>& warnings) {
    io::Array file = io::read_array(input.path, input.options, *type.scalar);
    std::ranges::move(file.warnings, std::back_inserter(warnings));
    if (type.width == 1) {
        return {type, std::move(file.shape), std::move(file.bytes)};
    }
    const bool has_components = !file.shape.empty() && file.shape.back() == type.width;
    if (has_components) {
        file.shape.pop_back();
    } else if (file.shape.size() == 1 && file.shape.front() % type.width == 0) {
        file.shape.front() /= type.width;
    } else {
        throw Error{fmt::format(
            "'{}' has the shape {}, which does not make vectors of {}: that takes a last axis of {}, or "
            "a flat array of whole vectors",
            input.path, io::format_shape(file.shape), describe(type), type.width)};
    }
    return {type, std::move(file.shape), with_stride(file.bytes, packed_size(type), type.size)};
}

void write_kernel_array(const std::string& path, const KernelArray& array) {
    if (array.type.width == 1) {
        return io::write_npy(path, *array.type.scalar, array.shape, array.bytes);
    }
    io::Shape shape = array.shape;
    shape.push_back(array.type.width);
    io::write_npy(path, *array.type.scalar, shape,
                  with_stride(array.bytes, array.type.size, packed_size(array.type)));
}

} // namespace cleat::runner
