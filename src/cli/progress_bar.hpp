#pragma once

#include <cleat/progress.hpp>

#include <chrono>
#include <string>

namespace cleat::cli {

/// A line on standard error that appears, on a terminal only, once a job has taken half a second, and
/// disappears with this object.
class ProgressBar {
public:
    /// `unit` is what a job of unknown size is counted in, such as "element".
    explicit ProgressBar(std::string unit);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// `total` is 0 if it is unknown.
    void show(std::uint64_t done, std::uint64_t total);

    Progress callback() {
        return [this](std::uint64_t done, std::uint64_t total) {
            show(done, total);
            return true;
        };
    }

private:
    using Clock = std::chrono::steady_clock;

    std::string unit_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_draw_;
    bool drawn_ = false;
};

} // namespace cleat::cli
