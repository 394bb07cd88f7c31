#pragma once

#include "check/kernels/handles.hpp"
#include "check/kernels/rewriter.hpp"

namespace cleat::check::kernels {

/// A device in a context.
struct Target {
    cl_context context = nullptr;
    cl_device_id device = nullptr;
};

/// Throws CannotCheck with the first error in the driver's log.
Shared<cl_kernel> build_kernel(Target target, const std::string& source, const std::string& options,
                               const std::string& name);

/// Runs a kernel whose one parameter is a new buffer of `bytes`, and waits for it. Returns the buffer, or
/// null on any failure. `copy` gets its content, unless it is null.
Shared<cl_mem> fill_by_kernel(Target target, cl_kernel kernel, std::size_t items, std::size_t bytes,
                              void* copy);

/// The macros of each device's compiler. A small kernel asks for them, once.
class Dialects {
public:
    explicit Dialects(const DiskCache& cache) : cache_{cache} {}

    twin::Dialect of(Target target, const std::string& build_options);

    /// Asks about more macros. Returns whether the device has any of them.
    bool learn(Target target, const std::string& build_options, const std::vector<std::string>& names);

private:
    const DiskCache& cache_;
    std::map<std::string, twin::Macros> known_;
};

} // namespace cleat::check::kernels
