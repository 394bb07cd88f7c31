#pragma once

#include "check/kernels/arguments.hpp"

namespace cleat::check::kernels {

/// Launches the best twin that the driver takes: one with all checks, one with fewer, or at last the
/// program's own kernel. What was left out is reported with the reason.
class Launcher {
public:
    Launcher(Model& model, Sources& sources, const Rewriter& rewriter, Marks& marks, Results& results)
        : model_{model}, sources_{sources}, rewriter_{rewriter}, marks_{marks}, results_{results} {}

    cl_int launch(const Command& command, const Submission& submission, const Forward& forward);

private:
    /// Returns the limits of the checks that run. Throws CannotCheck if the twin was not launched.
    std::vector<std::string> launch_twin(const BuiltTwin& built, const Command& command,
                                         const Submission& submission, const Forward& forward);
    void await_report(const PreparedLaunch& prepared, Sequence& sequence, Workspace& workspace,
                      const Shared<cl_event>& launch);
    void note_writes(const BuiltTwin& built, const PreparedLaunch& prepared, Kernel& kernel);

    Model& model_;
    Sources& sources_;
    const Rewriter& rewriter_;
    Marks& marks_;
    Results& results_;
};

} // namespace cleat::check::kernels
