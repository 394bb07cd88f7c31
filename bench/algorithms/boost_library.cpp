// Boost.Compute, on uint32 only: its templates take long to compile.
#include "device_library.hpp"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/min_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/lambda.hpp>

namespace cleat::bench {
namespace {

namespace compute = boost::compute;

class BoostLibrary : public DeviceLibrary {
public:
    using DeviceLibrary::DeviceLibrary;

    Entry entry(const Case& work) override {
        using compute::lambda::_1;
        if (work.type != Type::uint32) {
            return {};
        }
        const Iterator x = begin(Array::x);
        const Iterator y = begin(Array::y);
        const Iterator first = begin(Array::first);
        const Iterator second = begin(Array::second);
        const auto count = static_cast<std::ptrdiff_t>(work.count);
        switch (work.task) {
        case Task::transform:
            return finished([=, this] { compute::transform(x, x + count, first, 2 * _1 + 1, peer_queue_); });
        case Task::reduce:
            return returning([=, this] {
                std::uint32_t total = 0;
                compute::reduce(x, x + count, &total, peer_queue_);
                return total;
            });
        case Task::argmin:
            return returning(
                [=, this] { return compute::min_element(x, x + count, peer_queue_).get_index(); });
        case Task::scan:
            return finished([=, this] { compute::inclusive_scan(x, x + count, first, peer_queue_); });
        case Task::copy_if:
            return returning([=, this] {
                const auto end =
                    compute::copy_if(x, x + count, first, _1 < middle<std::uint32_t>(), peer_queue_);
                peer_queue_.finish();
                return end.get_index();
            });
        case Task::reduce_by_key:
            return returning([=, this] {
                const auto ends = compute::reduce_by_key(x, x + count, y, first, second, peer_queue_);
                peer_queue_.finish();
                return ends.first.get_index();
            });
        case Task::sort:
            return in_place(work, [=, this] { compute::sort(first, first + count, peer_queue_); });
        case Task::sort_by_key:
            return in_place(
                work, [=, this] { compute::stable_sort_by_key(first, first + count, second, peer_queue_); });
        default:
            return {};
        }
    }

private:
    using Iterator = compute::buffer_iterator<std::uint32_t>;

    Iterator begin(Array array) const { return {compute::buffer{at<std::uint32_t>(array, 1).native()}, 0}; }

    compute::command_queue peer_queue_{queue().native()};
};

} // namespace

std::unique_ptr<Library> boost_library(const Queue& queue, std::size_t capacity) {
    return std::make_unique<BoostLibrary>(queue, capacity);
}

} // namespace cleat::bench
