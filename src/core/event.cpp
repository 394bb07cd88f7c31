#include "core/driver.hpp"

#include <cleat/event.hpp>

namespace cleat {
namespace {

/// Throws if the command failed.
cl_int execution_status(cl_event event) {
    const auto status =
        detail::query<cl_int>(detail::driver().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status < 0) {
        detail::fail(status, "complete a command on the device");
    }
    return status;
}

cl_ulong timestamp(cl_event event, cl_profiling_info moment) {
    cl_ulong time = 0;
    const cl_int status =
        detail::driver().clGetEventProfilingInfo(event, moment, sizeof time, &time, nullptr);
    if (status == CL_PROFILING_INFO_NOT_AVAILABLE) {
        throw Error{"this event has no duration, because its queue does not record times",
                    "make the queue with {.timing = true}", status};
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
    execution_status(event);
    detail::check(status, "wait for the device");
}

bool Event::done() const {
    if (!last_ || execution_status(native()) == CL_COMPLETE) {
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
    return std::chrono::nanoseconds{timestamp(native(), CL_PROFILING_COMMAND_END) - start};
}

} // namespace cleat
