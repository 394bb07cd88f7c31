#include "check/kernels/results.hpp"

namespace cleat::check::kernels {

void Results::await(const Queue& queue, Awaited awaited) {
    const std::lock_guard lock{mutex_};
    queues_[&queue].push_back(std::move(awaited));
}

void Results::collect(bool may_wait) {
    // The driver is asked with the lock released, so the lists are taken out meanwhile.
    std::map<const Queue*, std::deque<Awaited>> taken;
    {
        const std::lock_guard lock{mutex_};
        taken.swap(queues_);
    }
    for (auto& [queue, list] : taken) {
        for (; !list.empty(); list.pop_front()) {
            cl_event read = list.front().read.get();
            if (!has_ended(read) && !(may_wait && has_ended(list.front().cause.get()))) {
                break;
            }
            if (!has_ended(read)) {
                driver().clWaitForEvents(1, &read);
            }
            if (query<cl_int>(driver().clGetEventInfo, read,
                              cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS}) == CL_COMPLETE) {
                list.front().evaluate();
            }
        }
    }
    const std::lock_guard lock{mutex_};
    for (auto& [queue, list] : taken) {
        if (!list.empty()) {
            std::deque<Awaited>& newer = queues_[queue];
            std::move(newer.begin(), newer.end(), std::back_inserter(list));
            newer = std::move(list);
        }
    }
}

} // namespace cleat::check::kernels
