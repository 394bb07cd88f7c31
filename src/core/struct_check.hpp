// Compares the structs that CLEAT_STRUCT describes with a program's own, member by member.
#pragma once

#include "core/signature.hpp"
#include "core/type_probe.hpp"

#include <mutex>
#include <span>

namespace cleat::detail {

/// What has been found for one program. The first launch with a pair of structs asks the device's compiler.
class StructChecks {
public:
    /// Throws if an argument's struct is not laid out like its parameter's.
    void require_same_layouts(const ProbeTarget& program, const Signature& signature,
                              std::span<const Argument> arguments);

private:
    struct Verdict {
        const StructLayout* host;
        std::string device_name;
        std::string difference; ///< empty if there is none
    };

    std::mutex mutex_;
    std::vector<Verdict> verdicts_;
};

} // namespace cleat::detail
