#pragma once

#include <stdexcept>
#include <string>

namespace cleat {

/// What the library throws. what() gives the cause with the values involved and, on a line of its own
/// that starts with "  help: ", the next step.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& cause, const std::string& help = {}, int status = 0)
        : std::runtime_error{help.empty() ? cause : cause + "\n  help: " + help}, status_{status} {}

    /// The OpenCL status behind the error, or 0 where cleat found the fault before the driver did.
    int status() const noexcept { return status_; }

private:
    int status_;
};

} // namespace cleat
