#pragma once

#include <cleat/error.hpp>

#include <cstdint>
#include <functional>

namespace cleat {

/// Called between the pieces of a long job, by one thread at a time. `total` is 0 while it is unknown.
/// Returning false ends the job with Cancelled.
using Progress = std::function<bool(std::uint64_t done, std::uint64_t total)>;

class Cancelled : public Error {
public:
    Cancelled() : Error{ErrorKind::cancelled, "cancelled"} {}
};

} // namespace cleat
