#pragma once

#include "check/model/stack.hpp"

namespace cleat::check {

/// The Python frames behind a native stack, innermost first. Empty where the process does not run CPython
/// 3.10 or later, or where the interpreter cannot be asked safely.
std::vector<Frame> python_stack(const Stack& native);

} // namespace cleat::check
