// One thread, with the standard library where it has the algorithm.
#include "tasks.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

namespace cleat::bench {

Entries standard_entries(const Inputs& inputs) {
    const Words& random = inputs.random;
    const auto output = std::make_shared<Words>(random.size());
    const auto end = std::make_shared<Words::iterator>();
    // `work` writes its result from the given place on, and returns where it ends.
    const auto entry = [=](const auto& work) {
        return Entry{[=] { *end = work(output->begin()); }, [=] { return Words(output->begin(), *end); }};
    };

    Entries entries;
    entries[Task::transform] = entry([&](auto first) {
        return std::transform(random.begin(), random.end(), first, [](std::uint32_t x) { return 3 * x + 1; });
    });
    entries[Task::reduce] =
        entry([&](auto first) { return std::fill_n(first, 1, std::reduce(random.begin(), random.end())); });
    entries[Task::argmin] = entry([&](auto first) {
        return std::fill_n(first, 1,
                           static_cast<std::uint32_t>(std::ranges::min_element(random) - random.begin()));
    });
    entries[Task::scan] =
        entry([&](auto first) { return std::inclusive_scan(random.begin(), random.end(), first); });
    entries[Task::copy_if] = entry([&](auto first) {
        return std::copy_if(random.begin(), random.end(), first, [](std::uint32_t x) { return x % 2 != 0; });
    });
    entries[Task::histogram] = entry([&](auto first) {
        const auto last = std::fill_n(first, histogram_bins, 0);
        for (const std::uint32_t byte : inputs.bytes) {
            ++first[byte];
        }
        return last;
    });
    entries[Task::sort] = entry([=](auto first) {
        std::sort(first, output->end());
        return output->end();
    });
    entries[Task::sort].prepare = [&random, output] { std::ranges::copy(random, output->begin()); };
    return entries;
}

} // namespace cleat::bench
