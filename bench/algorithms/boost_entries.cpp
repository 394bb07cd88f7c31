#include "tasks.hpp"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/min_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>

#include <cleat/queue.hpp>

namespace cleat::bench {
namespace {

namespace compute = boost::compute;

struct BoostArrays {
    using Array = compute::vector<std::uint32_t>;

    BoostArrays(cl_command_queue native, const Inputs& inputs)
        : queue{native}, random{inputs.random, queue}, bytes{inputs.bytes, queue}, stretches{inputs.stretches,
                                                                                             queue},
          output(random.size(), queue.get_context()), keys(random.size(), queue.get_context()) {}

    Words download(std::size_t count) {
        Words words(count);
        queue.enqueue_read_buffer(output.get_buffer(), 0, count * sizeof(std::uint32_t), words.data());
        return words;
    }

    compute::command_queue queue;
    Array random;
    Array bytes;
    Array stretches;
    Array output;
    Array keys;
    std::uint32_t returned = 0;
};

std::uint32_t index_of(const BoostArrays::Array::iterator& position) {
    return static_cast<std::uint32_t>(position.get_index());
}

} // namespace

Entries boost_entries(const Queue& queue, const Inputs& inputs) {
    using compute::lambda::_1;
    const auto arrays = std::make_shared<BoostArrays>(queue.native(), inputs);
    const auto finished = [=](void (*work)(BoostArrays&)) {
        return [=] {
            work(*arrays);
            arrays->queue.finish();
        };
    };
    const auto whole_output = [=] { return arrays->download(arrays->output.size()); };
    const auto counted_output = [=] { return arrays->download(arrays->returned); };
    const auto single_value = [=] { return Words{arrays->returned}; };

    Entries entries;
    entries[Task::transform] = {finished([](BoostArrays& a) {
                                    compute::transform(a.random.begin(), a.random.end(), a.output.begin(),
                                                       3 * _1 + 1, a.queue);
                                }),
                                whole_output};
    entries[Task::reduce] = {finished([](BoostArrays& a) {
                                 compute::reduce(a.random.begin(), a.random.end(), &a.returned, a.queue);
                             }),
                             single_value};
    entries[Task::argmin] = {finished([](BoostArrays& a) {
                                 a.returned = index_of(
                                     compute::min_element(a.random.begin(), a.random.end(), a.queue));
                             }),
                             single_value};
    entries[Task::scan] = {finished([](BoostArrays& a) {
                               compute::inclusive_scan(a.random.begin(), a.random.end(), a.output.begin(),
                                                       a.queue);
                           }),
                           whole_output};
    entries[Task::copy_if] = {finished([](BoostArrays& a) {
                                  a.returned =
                                      index_of(compute::copy_if(a.random.begin(), a.random.end(),
                                                                a.output.begin(), _1 % 2 != 0, a.queue));
                              }),
                              counted_output};
    entries[Task::reduce_by_key] = {
        finished([](BoostArrays& a) {
            a.returned =
                index_of(compute::reduce_by_key(a.stretches.begin(), a.stretches.end(), a.random.begin(),
                                                a.keys.begin(), a.output.begin(), a.queue)
                             .second);
        }),
        counted_output};
    entries[Task::sort] = {
        finished([](BoostArrays& a) { compute::sort(a.output.begin(), a.output.end(), a.queue); }),
        whole_output, finished([](BoostArrays& a) {
            compute::copy(a.random.begin(), a.random.end(), a.output.begin(), a.queue);
        })};
    entries[Task::sort_by_key] = {
        finished([](BoostArrays& a) {
            compute::stable_sort_by_key(a.keys.begin(), a.keys.end(), a.output.begin(), a.queue);
        }),
        whole_output, finished([](BoostArrays& a) {
            compute::copy(a.random.begin(), a.random.end(), a.keys.begin(), a.queue);
            compute::copy(a.bytes.begin(), a.bytes.end(), a.output.begin(), a.queue);
        })};
    return entries;
}

} // namespace cleat::bench
