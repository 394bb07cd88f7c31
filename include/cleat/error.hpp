#pragma once

#include <cleat/native.hpp>

#include <stdexcept>
#include <string>

namespace cleat {

/// What went wrong, for a caller that decides what to do next.
enum class ErrorKind {
    usage,    ///< an argument, a kernel's source or an input is wrong
    device,   ///< the device or its driver failed, or cannot do what was asked
    memory,   ///< the device or the host lacks the memory
    system,   ///< the operating system refused something, such as a file or a shared library
    cancelled ///< a Progress function returned false
};

namespace detail {

/// The kind of error that an OpenCL status stands for.
constexpr ErrorKind kind_of_status(int status) {
    constexpr int invalid_value = -30; // the first and the last of the CL_INVALID_ statuses
    constexpr int invalid_spec_id = -71;
    switch (status) {
    case 0:
    case -7:  // CL_PROFILING_INFO_NOT_AVAILABLE
    case -11: // CL_BUILD_PROGRAM_FAILURE
        return ErrorKind::usage;
    case -4:  // CL_MEM_OBJECT_ALLOCATION_FAILURE
    case -6:  // CL_OUT_OF_HOST_MEMORY
    case -61: // CL_INVALID_BUFFER_SIZE
        return ErrorKind::memory;
    case -36: // CL_INVALID_COMMAND_QUEUE, which NVIDIA's driver gives for a lost device
    case -54: // CL_INVALID_WORK_GROUP_SIZE
        return ErrorKind::device;
    default:
        return status <= invalid_value && status >= invalid_spec_id ? ErrorKind::usage : ErrorKind::device;
    }
}

} // namespace detail

/// What the library throws. what() gives the cause with the values involved and, on a line of its own
/// that starts with "  help: ", the next step.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& cause, const std::string& help = {}, int status = 0)
        : std::runtime_error{help.empty() ? cause : cause + "\n  help: " + help}, kind_{kind}, status_{
                                                                                                   status} {}

    /// The kind follows from `status`. With no status, it is ErrorKind::usage.
    explicit Error(const std::string& cause, const std::string& help = {}, int status = 0)
        : Error{detail::kind_of_status(status), cause, help, status} {
        is_kind_inferred_ = true;
    }

    ErrorKind kind() const noexcept { return kind_; }

    /// The OpenCL status behind the error, or 0 where cleat found the fault before the driver did.
    int status() const noexcept { return status_; }

private:
    friend detail::Access;

    ErrorKind kind_;
    int status_;
    bool is_kind_inferred_ = false;
};

} // namespace cleat
