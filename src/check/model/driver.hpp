#pragma once

#include "check/api/bridge.hpp"

#include <string>
#include <vector>

namespace cleat::check {

/// The functions of the program's own loader, for the checker's own use. One that the loader lacks is null.
/// Where a call fails for want of memory or of the device, the report says so.
struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CLEAT_CALL(name, ...) decltype(&::name) name;
#include "check/api/calls.def"
};

const Driver& driver();
const PreloadServices& preload();

/// Makes the two above valid. Called once, before anything else.
void connect_driver(const PreloadServices& services);

/// Sets who is told of the checker's own failures: "clCreateBuffer gave CL_OUT_OF_HOST_MEMORY (-6)".
void on_own_failure(void (*tell)(const std::string& failure));

/// True once a query about one of the program's objects has stayed unanswered. The model is wrong from there
/// on.
bool lacks_answers();

/// Negative if the command failed, or if the driver cannot tell any more.
cl_int execution_status(cl_event event);

/// A failed command has ended too.
inline bool has_ended(cl_event event) {
    return execution_status(event) <= CL_COMPLETE;
}

/// The answer of a clGet...Info function, or zero: `query<cl_uint>(driver().clGetKernelInfo, kernel, NAME)`.
template <typename T, typename Function, typename... Arguments>
T query(Function function, Arguments... arguments) {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
    return function(arguments..., sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{};
}

template <typename T, typename Function, typename... Arguments>
std::vector<T> query_list(Function function, Arguments... arguments) {
    std::size_t bytes = 0;
    if (function(arguments..., 0, nullptr, &bytes) != CL_SUCCESS || bytes == 0) {
        return {};
    }
    std::vector<T> values(bytes / sizeof(T)); // NOLINT(bugprone-sizeof-expression)
    return function(arguments..., bytes, values.data(), nullptr) == CL_SUCCESS ? values : std::vector<T>{};
}

template <typename Function, typename... Arguments>
std::string query_text(Function function, Arguments... arguments) {
    std::vector<char> text = query_list<char>(function, arguments...);
    text.push_back('\0');
    return text.data();
}

} // namespace cleat::check
