// What the specification forbids, worked out from a call's arguments.
#pragma once

#include "check/model/model.hpp"

namespace cleat::check {

struct Violation {
    std::string cause;
    std::string help;

    /// Wrong whatever the driver says. One that is not certain only explains a failure.
    bool is_certain = true;
    const Object* object = nullptr; ///< the one concerned, whose creation the report shows
    bool is_null = false;           ///< an argument is NULL, which will fail every call that it is given to

    /// Where the driver lets the call pass. Less than an error where programs are known to work with it.
    Severity severity = Severity::error;
    RuleId rule = RuleId::api_error;
};

using Verdict = std::optional<Violation>;

/// Of the creation of memory objects, and of commands on them.
Verdict memory_violation(const Call& call);

/// Of the creation of kernels, their arguments and their launches.
Verdict kernel_violation(const Call& call, const Model& model);

/// Of clSetKernelArg and clSetKernelArgSVMPointer.
Verdict argument_violation(const Call& call, const Model& model);

/// A violation that is certain, and only a warning where the driver lets it pass.
inline Violation tolerated(std::string cause, std::string help, const Object* object = nullptr) {
    return {
        .cause = std::move(cause), .help = std::move(help), .object = object, .severity = Severity::warning};
}

} // namespace cleat::check
