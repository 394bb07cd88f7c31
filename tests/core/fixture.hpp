#pragma once

#include "basics.cl.hpp"
#include "devices.hpp"

#include <numeric>

namespace cleat::test {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

inline std::vector<int> counting(std::size_t count) {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

inline Kernel basic_kernel(const Queue& queue, std::string_view name) {
    return Program{queue, kernels::basics}.kernel(name);
}

/// Holds a queue's commands back until it is opened.
class Gate {
public:
    explicit Gate(const Queue& queue) : event_{clCreateUserEvent(queue.context().native(), nullptr)} {
        queue.wait_for(Event{event_.get()});
    }

    void open() const { clSetUserEventStatus(event_.get(), CL_COMPLETE); }

private:
    detail::Owned<cl_event> event_;
};

/// A queue on the test device.
class OnDevice : public testing::Test {
public:
    const Queue queue{Device::best()};
};

} // namespace cleat::test
