#include "core/context_state.hpp"

#include <fmt/format.h>

#include <array>

namespace cleat {
namespace detail {
namespace {

Owned<cl_context> create_context(const Device& device) {
    cl_device_id id = device.native();
    auto* platform = query<cl_platform_id>(driver().clGetDeviceInfo, id, CL_DEVICE_PLATFORM);
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
    return create(fmt::format("open '{}'", device.info().name), driver().clCreateContext, properties.data(),
                  1U, &id, nullptr, nullptr);
}

} // namespace

ContextState::ContextState(Owned<cl_context> handle, Device device, const ContextOptions& options)
    : handle_{std::move(handle)}, account_{std::make_shared<MemoryAccount>(std::move(device),
                                                                           options.memory_limit)},
      pinned_{handle_.get(), *account_} {}

} // namespace detail

Context::Context(const Device& device, const ContextOptions& options)
    : state_{std::make_shared<detail::ContextState>(detail::create_context(device), device, options)} {}

Context::Context(cl_context native, const Device& device)
    : state_{std::make_shared<detail::ContextState>(detail::retain(detail::driver().clRetainContext, native),
                                                    device, ContextOptions{})} {}

const Device& Context::device() const {
    return state_->device();
}

std::uint64_t Context::memory_limit() const {
    return state_->account()->limit();
}

std::uint64_t Context::memory_in_use() const {
    return state_->account()->in_use();
}

cl_context Context::native() const {
    return state_->native();
}

} // namespace cleat
