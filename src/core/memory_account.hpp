#pragma once

#include "core/driver.hpp"

#include <cleat/device.hpp>

#include <atomic>
#include <list>
#include <mutex>
#include <optional>

namespace cleat::detail {

/// What a context holds of its device's memory. Buffers and events share it, and may outlive the context.
///
/// Drivers allocate a buffer at its first use. Some accept that command and report its failure only in its
/// event, while later commands run on whatever the memory holds. So the account keeps those events, and
/// nothing is handed to the host before verify().
class MemoryAccount {
public:
    MemoryAccount(Device device, std::optional<std::uint64_t> limit);

    const Device& device() const { return device_; }
    std::uint64_t limit() const { return limit_; }
    std::uint64_t in_use() const { return in_use_; }

    /// Counts a new buffer. Throws if it is over a limit, since some drivers accept any size.
    void charge(std::uint64_t count, std::size_t element_size);
    void refund(std::uint64_t size) { in_use_ -= size; }

    /// Like detail::fail(), and says what is held where memory may be the cause.
    [[noreturn]] void fail(cl_int status, std::string_view action) const;

    void check(cl_int status, std::string_view action) const {
        if (status != CL_SUCCESS) {
            fail(status, action);
        }
    }

    void watch(std::shared_ptr<_cl_event> first_use);

    /// Throws if a watched command has failed. It does so for good: nobody knows which buffers are spoilt.
    void verify();

private:
    Device device_;
    std::uint64_t limit_;
    std::atomic<std::uint64_t> in_use_{0};
    std::mutex mutex_;
    std::list<std::shared_ptr<_cl_event>> first_uses_;
    std::atomic<bool> has_first_uses_{false}; ///< spares most calls of verify() the lock
};

} // namespace cleat::detail
