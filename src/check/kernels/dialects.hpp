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
