#pragma once

#include "check/kernels/sources.hpp"
#include "check/kernels/twin_options.hpp"
#include "check/model/reporter.hpp"

namespace cleat::check::kernels {

/// A twin that the driver has built for one way of launching it.
struct BuiltTwin {
    std::shared_ptr<const twin::Twin> twin;
    Shared<cl_kernel> kernel;
    twin::Selection selection;
    bool group_in_local = false; ///< or else in global memory
    bool is_new = false;         ///< it has not been launched yet
};

/// The twins of one program, made as its kernels are launched. Failures are remembered too.
class Twins {
public:
    ProgramSource source;

    /// A group's shadows go into global memory if they do not fit into local memory. Throws CannotCheck.
    BuiltTwin get(Sources& sources, const Rewriter& rewriter, Reporter& reporter, const Command& command,
                  Form form);

private:
    struct Entry {
        std::shared_ptr<const twin::Twin> twin;
        std::string options;
        CompilerTraits compiler;
        std::map<std::string, Shared<cl_kernel>> kernels; ///< by further options
        std::map<std::string, std::string> failures;
    };

    Entry& rewritten(Sources& sources, const Rewriter& rewriter, const Command& command,
                     twin::Selection selection);

    std::map<std::tuple<cl_device_id, std::string, bool, bool, bool>, Entry> entries_;
    std::map<cl_device_id, bool> macros_are_settled_;
};

/// Bytes of group memory for a launch: those of the twin's local variables, and of its local arguments.
std::uint64_t group_bytes(const twin::Twin& twin, twin::Selection selection, const Kernel& kernel);

} // namespace cleat::check::kernels
