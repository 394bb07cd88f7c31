#pragma once

#include <cstddef>
#include <functional>

namespace cleat::detail {

/// The number of processors that this process may run on.
std::size_t usable_cores();

/// Calls work(0) to work(count - 1), each on a thread of its own, the first on the caller's. Returns when
/// all have ended, and then throws the first exception among them.
void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

} // namespace cleat::detail
