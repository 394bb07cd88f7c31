// bench_launch [LAUNCHES]: the cost of a checked launch beside the raw C API, and the growth of resident
// memory.
// bench_launch watchdog: what a reported watchdog costs launches, algorithms and apps.
#include "base/opencl.hpp"
#include "measure.hpp"
#include "watchdog.hpp"
#include "workloads.cl.hpp"

#include <cleat/cleat.hpp>

#include <sys/resource.h>

namespace cleat::bench {
namespace {

double peak_resident_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1000;
}

/// The leanest loop that keeps memory flat: the argument set once, no events, a wait every 1,024 launches.
void launch_raw(cl_command_queue queue, cl_kernel kernel, cl_mem counter, int launches) {
    const std::size_t one = 1;
    cl_int status = clSetKernelArg(kernel, 0, sizeof(cl_mem), &counter);
    for (int launch = 1; launch <= launches; ++launch) {
        status |= clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, nullptr, 0, nullptr, nullptr);
        status |= launch % 1024 == 0 || launch == launches ? clFinish(queue) : CL_SUCCESS;
    }
    require(status == CL_SUCCESS, "a raw call failed");
}

void compare_launches(const Queue& queue, int launches) {
    const Kernel increment = Program{queue, kernels::workloads}.kernel("increment");
    const auto counter = queue.upload(std::array{0});
    const auto launch_checked = [&](int count) {
        for (int launch = 0; launch < count; ++launch) {
            queue.run(increment, 1, counter);
        }
        queue.finish();
    };

    launch_checked(1);
    const double resident_before = peak_resident_megabytes();
    launch_checked(launches);
    const double growth = peak_resident_megabytes() - resident_before;
    require(queue.download(counter).front() == launches + 1, "the count");

    const int timed = launches / 50;
    const std::vector<double> times = median_seconds({
        [&] { launch_checked(timed); },
        [&] { launch_raw(queue.native(), increment.native(), counter.native(), timed); },
    });
    print_header(
        {"cleat", "Raw C API", "Time against raw", fmt::format("Memory growth over {} launches", launches)});
    print_row({fmt::format("{:.2f} µs", 1e6 * times[0] / timed),
               fmt::format("{:.2f} µs", 1e6 * times[1] / timed), speed_ratio(times[1], times[0]),
               fmt::format("{:.1f} MB", growth)});
}

} // namespace

void run(const Queue& queue, const Arguments& arguments) {
    if (arguments == Arguments{"watchdog"}) {
        return compare_under_watchdog(queue.device());
    }
    compare_launches(queue, static_cast<int>(count_in(arguments, on_cpu(queue) ? 1'000'000 : 200'000)));
}

} // namespace cleat::bench
