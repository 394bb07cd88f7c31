#include "base/device_time.hpp"
#include "core/fault_watch.hpp"
#include "core/memory_account.hpp"

#include <cleat/event.hpp>

namespace cleat {
namespace {

/// Throws if the command failed, or one before it did. `account` may be null.
bool has_completed(cl_event event, detail::MemoryAccount* account) {
    constexpr std::string_view action = "complete a command on the device";
    const cl_int status = detail::execution_status(event);
    if (status > CL_COMPLETE) {
        return false;
    }
    if (account != nullptr) {
        account->verify();
        account->check(status, action);
    }
    detail::check(status, action);
    return true;
}

bool queue_records_times(cl_event event) {
    auto* queue =
        detail::query<cl_command_queue>(detail::driver().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
    const auto properties = detail::query<cl_command_queue_properties>(detail::driver().clGetCommandQueueInfo,
                                                                       queue, CL_QUEUE_PROPERTIES);
    return (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
}

cl_ulong timestamp(cl_event event, cl_profiling_info moment) {
    cl_ulong time = 0;
    const cl_int status =
        detail::driver().clGetEventProfilingInfo(event, moment, sizeof time, &time, nullptr);
    // rusticl 25 gives a time of zero instead of that status.
    if (status == CL_PROFILING_INFO_NOT_AVAILABLE ||
        (status == CL_SUCCESS && time == 0 && !queue_records_times(event))) {
        throw Error{ErrorKind::usage, "this event has no duration, because its queue does not record times",
                    "make the queue with {.timing = true}", CL_PROFILING_INFO_NOT_AVAILABLE};
    }
    detail::check(status, "read an event's time");
    return time;
}

} // namespace

Event::Event(cl_event native) : last_{detail::retain(detail::driver().clRetainEvent, native)} {}

void Event::wait() const {
    cl_event event = native();
    if (event == nullptr) {
        return;
    }
    const cl_int status = detail::driver().clWaitForEvents(1, &event);
    has_completed(event, account_.get());
    detail::check(status, "wait for the device");
    if (faults_) {
        faults_->verify();
    }
}

bool Event::done() const {
    if (!last_ || has_completed(native(), account_.get())) {
        if (faults_) {
            faults_->verify();
        }
        return true;
    }
    // Without a flush, a driver may never start the command that the caller is polling for.
    if (auto* queue = detail::query<cl_command_queue>(detail::driver().clGetEventInfo, native(),
                                                      CL_EVENT_COMMAND_QUEUE)) {
        detail::check(detail::driver().clFlush(queue), "start the queue's commands");
    }
    return false;
}

std::chrono::nanoseconds Event::duration() const {
    if (!last_) {
        return {};
    }
    wait();
    const cl_ulong start = timestamp(first_ ? first_.get() : native(), CL_PROFILING_COMMAND_START);
    const cl_ulong end = timestamp(native(), CL_PROFILING_COMMAND_END);
    if (!base::is_measured_time(end)) {
        throw Error{ErrorKind::device,
                    "this event has no duration, because its driver does not time commands",
                    "measure on the host, around Event::wait()", CL_PROFILING_INFO_NOT_AVAILABLE};
    }
    return std::chrono::nanoseconds{end - start};
}

} // namespace cleat
