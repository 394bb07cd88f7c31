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

using compute::lambda::_1;

class BoostTasks {
public:
    BoostTasks(cl_command_queue native, const Inputs& inputs)
        : queue_{native}, random_{inputs.random, queue_}, bytes_{inputs.bytes, queue_},
          stretches_{inputs.stretches, queue_}, output_(random_.size(), queue_.get_context()),
          keys_(random_.size(), queue_.get_context()) {}

    void transform() {
        compute::transform(random_.begin(), random_.end(), output_.begin(), 3 * _1 + 1, queue_);
    }
    void reduce() { compute::reduce(random_.begin(), random_.end(), &returned_, queue_); }
    void argmin() { note(compute::min_element(random_.begin(), random_.end(), queue_)); }
    void scan() { compute::inclusive_scan(random_.begin(), random_.end(), output_.begin(), queue_); }
    void sort() { compute::sort(output_.begin(), output_.end(), queue_); }
    void sort_by_key() { compute::stable_sort_by_key(keys_.begin(), keys_.end(), output_.begin(), queue_); }

    void copy_if() {
        note(compute::copy_if(random_.begin(), random_.end(), output_.begin(), _1 % 2 != 0, queue_));
    }

    void reduce_by_key() {
        const auto ends = compute::reduce_by_key(stretches_.begin(), stretches_.end(), random_.begin(),
                                                 keys_.begin(), output_.begin(), queue_);
        note(ends.second);
    }

    void restore_keys() { compute::copy(random_.begin(), random_.end(), output_.begin(), queue_); }

    void restore_pairs() {
        compute::copy(random_.begin(), random_.end(), keys_.begin(), queue_);
        compute::copy(bytes_.begin(), bytes_.end(), output_.begin(), queue_);
    }

    std::uint32_t returned() const { return returned_; }

    Words download(std::size_t count) {
        Words words(count);
        queue_.enqueue_read_buffer(output_.get_buffer(), 0, count * sizeof(std::uint32_t), words.data());
        return words;
    }

private:
    using Array = compute::vector<std::uint32_t>;

    void note(const Array::iterator& position) {
        returned_ = static_cast<std::uint32_t>(position.get_index());
    }

    compute::command_queue queue_;
    Array random_;
    Array bytes_;
    Array stretches_;
    Array output_;
    Array keys_;
    std::uint32_t returned_ = 0;
};

} // namespace

Entries boost_entries(const Queue& queue, const Inputs& inputs) {
    const auto tasks = std::make_shared<BoostTasks>(queue.native(), inputs);
    const auto finished = [=](void (BoostTasks::*work)()) {
        return [=] {
            std::invoke(work, *tasks);
            queue.finish();
        };
    };
    const auto whole_output = [=, count = inputs.random.size()] { return tasks->download(count); };
    const auto counted_output = [=] { return tasks->download(tasks->returned()); };
    const auto single_value = [=] { return Words{tasks->returned()}; };
    return {
        {Task::transform, {finished(&BoostTasks::transform), whole_output}},
        {Task::reduce, {finished(&BoostTasks::reduce), single_value}},
        {Task::argmin, {finished(&BoostTasks::argmin), single_value}},
        {Task::scan, {finished(&BoostTasks::scan), whole_output}},
        {Task::copy_if, {finished(&BoostTasks::copy_if), counted_output}},
        {Task::reduce_by_key, {finished(&BoostTasks::reduce_by_key), counted_output}},
        {Task::sort, {finished(&BoostTasks::sort), whole_output, finished(&BoostTasks::restore_keys)}},
        {Task::sort_by_key,
         {finished(&BoostTasks::sort_by_key), whole_output, finished(&BoostTasks::restore_pairs)}},
    };
}

} // namespace cleat::bench
