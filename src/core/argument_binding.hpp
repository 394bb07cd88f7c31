#pragma once

#include "core/kernel_state.hpp"

#include <span>

namespace cleat::detail {

/// The type of all the numbers in a value, if they are known to have one.
inline std::optional<ElementType> sole_element(const ValueType& type) {
    if (type.scalar || !std::has_single_bit(type.contents)) {
        return type.scalar;
    }
    return static_cast<ElementType>(std::countr_zero(type.contents));
}

/// Checks arguments against a kernel's signature and sets them. It holds the kernel, and the sub-buffers that
/// stand for views, until it ends: enqueue the launch meanwhile.
class ArgumentBinding {
public:
    ArgumentBinding(KernelState& kernel, std::span<const Argument> arguments);

    /// The buffers and images among the arguments that no command has used yet.
    std::span<Memory* const> unused_buffers() const { return unused_buffers_; }

private:
    void bind(const Argument& argument);
    void bind_value(const Argument& argument);
    void bind_integer(const Argument& argument);
    void bind_view(const Argument& argument);
    void bind_memory(cl_mem memory) const;
    void bind_image(const ImageRegion& image);
    void bind_sampler(cl_sampler sampler) const;
    void bind_local(const Argument& argument);
    void require_element_type(const Argument& argument) const;
    void require_usable_handle(cl_context context) const;
    void require_suitable_image(const ImageRegion& image) const;
    void require_spelt_out_type() const;
    void require_room(std::uint64_t buffer_size) const;
    void set(std::size_t size, const void* value) const;

    const Parameter& parameter() const { return kernel_.signature().parameters[index_]; }
    const DeviceInfo& device() const { return kernel_.program().device().info(); }

    /// Throws "kernel 'k': parameter 1, 'int n', <problem>".
    [[noreturn]] void reject(std::string_view problem, const std::string& help = {},
                             ErrorKind kind = ErrorKind::usage, cl_int status = CL_SUCCESS) const;

    KernelState& kernel_;
    std::span<const Argument> arguments_;
    std::scoped_lock<std::mutex> lock_;
    cl_uint index_ = 0;
    std::uint64_t local_memory_;
    std::vector<Owned<cl_mem>> sub_buffers_;
    std::vector<Memory*> unused_buffers_;
};

} // namespace cleat::detail
