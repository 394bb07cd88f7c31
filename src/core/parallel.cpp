#include "core/parallel.hpp"

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace cleat::detail {

std::size_t usable_cores() {
    static const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
    return cores;
}

void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
    // A future from std::async waits for its thread when it ends, also during an exception.
    std::vector<std::future<void>> others;
    for (std::size_t index = 1; index < count; ++index) {
        others.push_back(std::async(std::launch::async, std::cref(work), index));
    }
    if (count > 0) {
        work(0);
    }
    for (std::future<void>& other : others) {
        other.get();
    }
}

} // namespace cleat::detail
