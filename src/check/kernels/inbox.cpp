#include "check/kernels/inbox.hpp"

namespace cleat::check::kernels {

Inbox::Inbox(Sequence& sequence) {
    constexpr std::size_t bytes = capacity * sizeof(ReportWords);
    const Queue& queue = *sequence.command().queue;
    auto* const context = static_cast<cl_context>(queue.context->handle);
    queue_ = own(driver().clCreateCommandQueue(context, queue.device.handle, 0, nullptr),
                 driver().clReleaseCommandQueue);
    buffer_ = own(driver().clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, nullptr),
                  driver().clReleaseMemObject);
    if (!queue_ || !buffer_) {
        return;
    }
    cl_event mapped = nullptr;
    reports_ = static_cast<ReportWords*>(driver().clEnqueueMapBuffer(queue_.get(), buffer_.get(), CL_FALSE,
                                                                     CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                                                     nullptr, &mapped, nullptr));
    driver().clFlush(queue_.get());
    sequence.follow({.event = own(mapped, driver().clReleaseEvent)});
}

Inbox::~Inbox() {
    if (reports_ != nullptr) {
        driver().clEnqueueUnmapMemObject(queue_.get(), buffer_.get(), reports_, 0, nullptr, nullptr);
    }
}

std::shared_ptr<ReportWords> Inbox::take() {
    if (reports_ == nullptr || is_taken_[next_].exchange(true)) {
        return std::make_shared<ReportWords>();
    }
    const std::size_t index = std::exchange(next_, (next_ + 1) % capacity);
    return {reports_ + index,
            [inbox = shared_from_this(), index](ReportWords*) { inbox->is_taken_[index] = false; }};
}

} // namespace cleat::check::kernels
