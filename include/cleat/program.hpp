#pragma once

#include <cleat/grid.hpp>
#include <cleat/native.hpp>
#include <cleat/signature.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cleat {

class Queue;

namespace detail {
class ContextState;
class KernelState;
class ProgramState;
} // namespace detail

/// A kernel that any queue of its context can run, from any thread. Copies refer to the same kernel.
class Kernel {
public:
    /// Shares an existing kernel. The caller keeps its own reference. Unless its program was built with
    /// -cl-kernel-arg-info, a launch can check the number of arguments but not their types.
    Kernel(const Queue& queue, cl_kernel native);

    const std::string& name() const;
    const Signature& signature() const;

    /// Its reqd_work_group_size, if it has one.
    const std::optional<Grid::Shape>& required_group() const;

    /// The most work-items in one group, for this kernel on this device.
    std::size_t max_group_size() const;

    cl_kernel native() const;

private:
    friend detail::Access;
    explicit Kernel(std::shared_ptr<detail::KernelState> state);

    std::shared_ptr<detail::KernelState> state_;
};

/// OpenCL C built for a queue's device. Builds are cached on disk.
class Program {
public:
    /// `flags` go to the OpenCL compiler, as in "-D SIZE=4". A failed build throws, with the log.
    Program(const Queue& queue, std::string_view source, std::string_view flags = {});

    /// Builds a file. Its includes are also looked for in its own folder.
    static Program from_file(const Queue& queue, const std::string& path, std::string_view flags = {});

    /// Shares an existing, built program. The caller keeps its own reference.
    Program(const Queue& queue, cl_program native);

    /// Throws, listing the kernels that exist, if there is none of this name.
    Kernel kernel(std::string_view name) const;

    std::vector<std::string> kernel_names() const;
    cl_program native() const;

private:
    std::shared_ptr<detail::ProgramState> state_;
};

} // namespace cleat
