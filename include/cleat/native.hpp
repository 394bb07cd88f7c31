// OpenCL's handle types, declared as <CL/cl.h> declares them, so that cleat needs no OpenCL headers.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
using cl_device_id = struct _cl_device_id*;
using cl_context = struct _cl_context*;
using cl_command_queue = struct _cl_command_queue*;
using cl_mem = struct _cl_mem*;
using cl_program = struct _cl_program*;
using cl_kernel = struct _cl_kernel*;
using cl_event = struct _cl_event*;
using cl_sampler = struct _cl_sampler*;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace cleat::detail {

/// The library's own way into the state behind a wrapper. Nothing in `detail` is public.
struct Access;

} // namespace cleat::detail
