#pragma once

#include <string>
#include <vector>

namespace cleat::check {

/// The kernels that get checks in them, from `--kernel`.
struct KernelChoice {
    /// The shell's. One that starts with '!' leaves kernels out; without any other, all the rest are chosen.
    std::vector<std::string> patterns;

    bool chooses(const std::string& kernel) const;

    /// Whether a pattern, without its '!', fits a kernel's name.
    static bool fits(const std::string& pattern, const std::string& kernel);

    /// Tells the processes that this one starts.
    void pass_on() const;
    static KernelChoice requested();
};

} // namespace cleat::check
