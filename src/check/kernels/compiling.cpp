#include "check/kernels/compiling.hpp"

#include "check/model/driver.hpp"

namespace cleat::check::kernels {

void watch_first_launch(Reporter& reporter, const Device& device, cl_event launch) {
    const auto begin = [](cl_event, cl_int, void* counter) { ++*static_cast<Counter*>(counter); };
    const auto end = [](cl_event, cl_int, void* counter) { --*static_cast<Counter*>(counter); };
    Counter& counter = reporter.journal().counter(compilations_counter); // it is never unmapped
    if ((device.type & CL_DEVICE_TYPE_CPU) != 0 &&
        driver().clSetEventCallback(launch, CL_RUNNING, end, &counter) == CL_SUCCESS &&
        driver().clSetEventCallback(launch, CL_SUBMITTED, begin, &counter) != CL_SUCCESS) {
        ++counter;
    }
}

} // namespace cleat::check::kernels
