#pragma once

#include <cleat/device.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace cleat {

namespace detail {
class ContextState;
}

struct ContextOptions {
    /// The bytes that the context's buffers may hold together. The default is the device's memory.
    std::optional<std::uint64_t> memory_limit;
};

/// The home of buffers and programs on one device. Queues made from one context share them.
/// Copies refer to the same context.
class Context {
public:
    explicit Context(const Device& device, const ContextOptions& options = {});

    /// Shares an existing context, for one of its devices. The caller keeps its own reference.
    Context(cl_context native, const Device& device);

    const Device& device() const;
    std::uint64_t memory_limit() const;
    std::uint64_t memory_in_use() const;
    cl_context native() const;

private:
    friend detail::Access;

    std::shared_ptr<detail::ContextState> state_;
};

} // namespace cleat
