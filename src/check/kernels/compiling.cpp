#include "check/kernels/compiling.hpp"

#include "check/model/driver.hpp"

namespace cleat::check::kernels {

void watch_first_launch(Counter& compilations, const Device& device, cl_event launch) {
    const auto begin = [](cl_event, cl_int, void* counter) { ++*static_cast<Counter*>(counter); };
    const auto end = [](cl_event, cl_int, void* counter) { --*static_cast<Counter*>(counter); };
    if ((device.type & CL_DEVICE_TYPE_CPU) != 0 &&
        driver().clSetEventCallback(launch, CL_RUNNING, end, &compilations) == CL_SUCCESS &&
        driver().clSetEventCallback(launch, CL_SUBMITTED, begin, &compilations) != CL_SUCCESS) {
        ++compilations;
    }
}

} // namespace cleat::check::kernels
