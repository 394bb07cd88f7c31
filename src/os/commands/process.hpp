// How a command meets interruptions, standard streams and child processes.
#pragma once

#include <chrono>
#include <cstdio>
#include <optional>
#include <string>

namespace cleat::os {

/// Call it first. Ctrl-C, or anything else that ends the process from outside, then calls `tidy_up`, which
/// has to be safe in a signal's handler. The standard streams pass bytes unchanged, and a closed one fails
/// when it is used.
void prepare_process(void (*tidy_up)() noexcept);

/// Sets an environment variable that is not set yet. Call it before this process has started any thread.
void set_default_variable(const char* name, const char* value);

/// The next Ctrl-C only makes was_interrupted() true. The one after that ends the process.
void catch_one_interrupt();
bool was_interrupted();

/// Ends the process as Ctrl-C would have.
void end_as_interrupted();

/// Whether a person sees this stream, on a terminal that obeys escape sequences.
bool is_terminal(std::FILE* stream);

using ChildWork = std::string (*)(const std::string& request);

struct ChildEnd {
    std::optional<std::string> answer;
    std::string failure; ///< why there is no answer, such as "crashed (Aborted)"
};

/// Has a child process do `work`. What the child prints goes to standard error. Call it before this process
/// has started any thread, and after serve_parent().
ChildEnd ask_child(ChildWork work, const std::string& request, std::chrono::seconds limit);

/// Windows cannot fork, so its child is the same command started again. There this does the work and ends
/// the process. Anywhere else it returns.
void serve_parent(ChildWork work);

} // namespace cleat::os
