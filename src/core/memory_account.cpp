#include "core/memory_account.hpp"

#include "base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::detail {
namespace {

/// Two sizes that would look the same when rounded are given to the byte.
std::string size_beside(std::uint64_t size, std::uint64_t other) {
    const std::string rounded = base::format_bytes(size);
    return size != other && rounded == base::format_bytes(other) ? base::counted(size, "byte") : rounded;
}

[[noreturn]] void refuse_allocation(std::string_view size, const Device& device, std::string_view reason) {
    throw Error{ErrorKind::memory,
                fmt::format("cannot allocate {} on '{}': {}", size, device.info().name, reason),
                "use cleat::Stream to process the data in pieces"};
}

} // namespace

MemoryAccount::MemoryAccount(Device device, std::optional<std::uint64_t> limit)
    : device_{std::move(device)}, limit_{std::min(device_.info().memory, limit.value_or(UINT64_MAX))} {}

// Forcing the allocation with clEnqueueMigrateMemObjects is no option: from several threads, it hangs
// NVIDIA's driver.
void MemoryAccount::charge(std::uint64_t count, std::size_t element_size) {
    const std::uint64_t most = device_.info().max_buffer;
    const std::uint64_t size = count * element_size;
    if (count > most / element_size) {
        const bool overflows = count > UINT64_MAX / element_size;
        refuse_allocation(overflows
                              ? fmt::format("{} elements of {} bytes", base::with_commas(count), element_size)
                              : size_beside(size, most),
                          device_, "one buffer may hold at most " + size_beside(most, size));
    }
    std::uint64_t in_use = in_use_;
    do {
        if (size > limit_ - in_use) {
            refuse_allocation(
                base::format_bytes(size), device_,
                fmt::format("{} {}, of which {} in use",
                            limit_ < device_.info().memory ? "the memory limit is" : "its memory is",
                            base::format_bytes(limit_), base::format_bytes(in_use)));
        }
    } while (!in_use_.compare_exchange_weak(in_use, in_use + size));
}

void MemoryAccount::fail(cl_int status, std::string_view action) const {
    if (status != CL_MEM_OBJECT_ALLOCATION_FAILURE && status != CL_OUT_OF_RESOURCES) {
        detail::fail(status, action);
    }
    detail::fail(status, action,
                 fmt::format("; cleat holds {} on '{}', which has {}", base::format_bytes(in_use_),
                             device_.info().name, base::format_bytes(device_.info().memory)));
}

void MemoryAccount::watch(std::shared_ptr<_cl_event> first_use) {
    const std::scoped_lock lock{mutex_};
    first_uses_.push_back(std::move(first_use));
    has_first_uses_ = true;
}

void MemoryAccount::verify() {
    if (!has_first_uses_) {
        return;
    }
    const std::scoped_lock lock{mutex_};
    for (auto use = first_uses_.begin(); use != first_uses_.end();) {
        const cl_int status = execution_status(use->get());
        if (status < 0) {
            fail(status, "complete the first command on a buffer");
        }
        use = status == CL_COMPLETE ? first_uses_.erase(use) : std::next(use);
    }
    has_first_uses_ = !first_uses_.empty();
}

} // namespace cleat::detail
