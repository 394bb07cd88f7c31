#pragma once

#include "check/model/ordering.hpp"
#include "check/model/ranges.hpp"

#include <string_view>

namespace cleat::check {

struct Stack;

/// A command's use of some bytes.
struct Access {
    /// Which bytes of the extent. Of a kernel, the host can only guess.
    enum class Reach : std::uint8_t { exactly, probably_all, somewhere };

    Extent extent;
    Reach reach = Reach::exactly;
    bool writes = false;
    bool surely_writes = false;
    bool is_unsure = false;    ///< a kernel's, of which it is not known whether it writes
    bool ends_reading = false; ///< an unmap of what was mapped for reading, which moves no bytes
    std::string_view kernel;   ///< the name of the one that makes it, if any
    std::string_view actor;    ///< a function's name, or a Parameter::label
    const Stack* at = nullptr;
    Stamp stamp;
};

/// Whether two accesses to one memory meet in some bytes, which one of them writes. In doubt they do not.
bool are_in_conflict(const Access& first, const Access& second);

/// The accesses to one memory by commands that the host has not waited for, and some that it has.
class PendingAccesses {
public:
    void add(const Access& access);
    const std::vector<Access>& all() const { return accesses_; }

    /// The oldest are dropped beyond a limit, so that time and memory stay flat.
    bool may_have_dropped_some() const { return !dropped_.is_complete(); }

    /// Whether one that was dropped may run at the same time as a command.
    bool may_have_dropped_rival_of(const Stamp& stamp) const {
        return may_have_dropped_some() && !stamp.follows(dropped_);
    }

private:
    std::vector<Access> accesses_;
    Tick dropped_;
};

} // namespace cleat::check
