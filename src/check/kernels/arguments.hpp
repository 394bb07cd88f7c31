#pragma once

#include "check/kernels/marks.hpp"
#include "check/kernels/twins.hpp"
#include "check/kernels/workspace.hpp"

namespace cleat::check::kernels {

/// What clSetKernelExecInfo has set on a kernel.
using ExecutionInfo = std::map<cl_kernel_exec_info, std::string>;

struct PreparedLaunch {
    std::shared_ptr<LaunchRecord> record;
    cl_mem report = nullptr;
    std::vector<std::string> limits; ///< why a check leaves out some buffer
    std::vector<Weakening> weakenings;
};

/// Readies the shadows for the sequence's launch, and sets all of the twin's arguments. Throws CannotCheck.
PreparedLaunch prepare_launch(const BuiltTwin& built, Sequence& sequence, Workspace& workspace, Marks& marks);

} // namespace cleat::check::kernels
