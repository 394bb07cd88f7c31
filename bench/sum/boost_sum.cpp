#include "peers.hpp"

#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>

namespace cleat::bench {

double boost_sum(cl_command_queue queue, cl_mem values, std::size_t count) {
    namespace compute = boost::compute;
    compute::command_queue boost_queue{queue};
    const compute::buffer buffer{values};
    double sum = 0;
    compute::reduce(compute::make_buffer_iterator<double>(buffer, 0),
                    compute::make_buffer_iterator<double>(buffer, count), &sum, boost_queue);
    return sum;
}

} // namespace cleat::bench
