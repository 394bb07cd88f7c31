#pragma once

#include "check/model/call.hpp"

#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace cleat::test {

/// The objects that the real driver has handed out. Any thread may use it.
class Ledger {
public:
    /// Notes a call that is about to go to the driver: after a release, another thread may get the handle.
    void before(const check::Call& call);

    /// Notes a call that has succeeded. `has_run` is false for a command whose event is to tell of a failure.
    void after(const check::Call& call, bool has_run);

    /// Null for a call that concerns no single device.
    const void* device_of(const check::Call& call);

    bool is_first_use(const check::Call& call);

    /// Whether the call asks about, or waits for, an event of a command that has not run.
    bool meets_failed_event(const check::Call& call);

    /// For each object whose references do not come to zero, the function that made it and their number.
    std::vector<std::string> imbalances();

private:
    struct Entry {
        std::string_view made_by;
        const void* device = nullptr;
        int references = 1;
        const void* parent = nullptr;             ///< of a sub-buffer
        bool is_unallocated = false;              ///< of a buffer
        bool has_failed = false;                  ///< of an event
        std::map<cl_uint, const void*> arguments; ///< of a kernel
    };

    Entry* find(const void* handle);
    std::vector<Entry*> unallocated_buffers(const check::Call& call);

    std::recursive_mutex mutex_;
    std::map<const void*, Entry> entries_; ///< released ones stay, since other objects may keep them alive
};

} // namespace cleat::test
