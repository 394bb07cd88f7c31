// The driver objects that the kernel checks own.
#pragma once

#include "check/model/driver.hpp"
#include "check/model/objects.hpp"

#include <stdexcept>
#include <utility>

namespace cleat::check::kernels {

template <typename Handle>
using Shared = std::shared_ptr<std::remove_pointer_t<Handle>>;

template <typename Handle>
Shared<Handle> own(Handle handle, cl_int (*release)(Handle)) {
    return handle != nullptr ? Shared<Handle>{handle, release} : nullptr;
}

/// A check cannot run. The message completes "not checked: ...".
class CannotCheck : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Null if the driver refuses.
inline Shared<cl_mem> allocate(const Context& context, std::uint64_t bytes) {
    return own(driver().clCreateBuffer(static_cast<cl_context>(context.handle), CL_MEM_READ_WRITE, bytes,
                                       nullptr, nullptr),
               driver().clReleaseMemObject);
}

/// What the kernel checks keep with an object, made at first use.
template <typename State>
std::shared_ptr<State> attached(Object& object) {
    if (!object.attachment) {
        object.attachment = std::make_shared<State>();
    }
    return std::static_pointer_cast<State>(object.attachment);
}

} // namespace cleat::check::kernels
