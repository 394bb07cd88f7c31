// The files behind a kernel's pointer parameters.
#pragma once

#include "runner/request.hpp"

#include <cleat/signature.hpp>

namespace cleat::runner {

/// Elements of a parameter's type, laid out as on the device. A vector is one element.
struct KernelArray {
    DataType type;
    io::Shape shape;
    std::vector<std::byte> bytes;

    std::uint64_t size() const { return bytes.size() / type.size; }
};

/// The file's numbers as elements of `type`. For vectors, a last axis of their width holds the components.
KernelArray read_kernel_array(const InputFile& input, const DataType& type,
                              std::vector<std::string>& warnings);

void write_kernel_array(const std::string& path, const KernelArray& array);

} // namespace cleat::runner
