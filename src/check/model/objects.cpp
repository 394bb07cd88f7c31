#include "check/model/objects.hpp"

#include "check/model/driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace cleat::check {

std::string_view Object::noun() const {
    if (kind == ObjectKind::memory) {
        const auto& memory = static_cast<const Memory&>(*this);
        if (memory.image) {
            return "image";
        }
        if (memory.is_pipe) {
            return "pipe";
        }
        return memory.parent ? "sub-buffer" : "buffer";
    }
    constexpr std::array nouns{"sub-device", "context", "queue",  "",     "SVM allocation",
                               "sampler",    "program", "kernel", "event"};
    return nouns.at(static_cast<std::size_t>(kind));
}

std::vector<Mapping>::iterator Memory::find_mapping(const void* pointer) {
    return std::find_if(mappings.begin(), mappings.end(),
                        [&](const Mapping& one) { return one.pointer == pointer; });
}

void Memory::assume_written(std::string_view why) {
    if (!root().written.contains(extent().hull())) {
        root().written.add(extent());
        root().doubt = why;
    }
}

cl_int Argument::set_on(cl_kernel kernel, cl_uint index) const {
    return is_svm_pointer
               ? pointer_setter(kernel, index, from_word<void*>(address()))
               : driver().clSetKernelArg(kernel, index, size, bytes.empty() ? nullptr : bytes.data());
}

std::uintptr_t Argument::address() const {
    std::uintptr_t value = 0;
    if (bytes.size() == sizeof value) {
        std::memcpy(&value, bytes.data(), sizeof value);
    }
    return value;
}

std::string Kernel::describe_parameter(std::size_t index) const {
    return index < parameters.size() && !parameters[index].name.empty()
               ? fmt::format("'{}' (parameter {})", parameters[index].name, index)
               : fmt::format("parameter {}", index);
}

} // namespace cleat::check
