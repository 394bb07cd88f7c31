// Boost.Compute's reduce, scan and sort, compared with the standard library's.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>

#include <algorithm>
#include <iostream>
#include <numeric>
#include <random>

namespace compute = boost::compute;

int main() {
    std::vector<int> numbers(100'000);
    std::minstd_rand random;
    std::generate(numbers.begin(), numbers.end(), [&] { return static_cast<int>(random() % 1000); });
    compute::command_queue& queue = compute::system::default_queue();
    compute::vector<int> input(numbers.begin(), numbers.end(), queue);
    compute::vector<int> sums(numbers.size(), queue.get_context());
    const auto download = [&](const compute::vector<int>& from) {
        std::vector<int> to(from.size());
        compute::copy(from.begin(), from.end(), to.begin(), queue);
        return to;
    };

    int total = 0;
    compute::reduce(input.begin(), input.end(), &total, queue);
    compute::inclusive_scan(input.begin(), input.end(), sums.begin(), queue);
    compute::sort(input.begin(), input.end(), queue);

    std::vector<int> expected_sums(numbers.size());
    std::partial_sum(numbers.begin(), numbers.end(), expected_sums.begin());
    std::sort(numbers.begin(), numbers.end());
    std::cout << total << '\n';
    return total == expected_sums.back() && download(sums) == expected_sums && download(input) == numbers ? 0
                                                                                                          : 1;
}
