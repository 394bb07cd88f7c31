#pragma once

#include <atomic>
#include <cstdio>
#include <string_view>

namespace cleat::base {

/// Reports a failure that cannot be thrown, or that was worked around, on standard error.
inline void warn(std::string_view message) noexcept {
    std::fprintf(stderr, "warning: %.*s\n", static_cast<int>(message.size()), message.data());
}

/// For a cause that repeats: only the first message is shown.
class WarnOnce {
public:
    void operator()(std::string_view message) noexcept {
        if (!has_warned_.test_and_set()) {
            warn(message);
        }
    }

private:
    std::atomic_flag has_warned_;
};

} // namespace cleat::base
