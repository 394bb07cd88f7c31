// How the command meets signals and standard streams that fail.
#pragma once

namespace cleat::cli {

/// Call it first. A signal that ends the process leaves no unfinished file then, and a closed standard stream
/// fails when it is used.
void prepare_process();

/// The handler of those signals.
void end_by_signal(int signal);

/// Throws if anything that went to standard output has not arrived. `cause` is the errno of an earlier write.
void require_output_written(int cause);

} // namespace cleat::cli
