#include "check/kernels/sequence.hpp"

#include "base/status.hpp"

namespace cleat::check::kernels {

Sequence::Sequence(const Command& command, const Submission& submission)
    : command_{command}, submission_{submission}, waits_{submission.wait_list.begin(),
                                                         submission.wait_list.end()} {
    // Intel's runtime calls a cancelled command complete, so only the event that it waited for tells.
    for (cl_event event : command.stamp.is_gated() ? submission.wait_list : std::span<const cl_event>{}) {
        if (driver().clRetainEvent(event) == CL_SUCCESS) {
            kept_.push_back(own(event, driver().clReleaseEvent));
        }
    }
}

template <typename Function, typename... Arguments>
void Sequence::enqueue(Function function, Arguments... arguments) {
    cl_event event = nullptr;
    const cl_int status = function(submission_.queue, arguments..., static_cast<cl_uint>(waits_.size()),
                                   waits_.empty() ? nullptr : waits_.data(), &event);
    if (status != CL_SUCCESS) {
        throw CannotCheck{"the driver refused a command on its shadow memory: " +
                          base::describe_status(status)};
    }
    continue_after(own(event, driver().clReleaseEvent));
}

void Sequence::follow(const LastUse& use) {
    const bool is_in_order = use.queue == command_.queue.get() && !command_.queue->out_of_order;
    if (use.event && !is_in_order && !has_ended(use.event.get())) {
        waits_.push_back(use.event.get());
        kept_.push_back(use.event);
    }
}

void Sequence::fill(cl_mem buffer, Range range, std::uint8_t byte) {
    std::array<std::uint8_t, 16> pattern{}; // drivers fill faster with a wide one
    pattern.fill(byte);
    const std::size_t width = (range.begin | range.end) % pattern.size() == 0 ? pattern.size() : 1;
    enqueue(driver().clEnqueueFillBuffer, buffer, pattern.data(), width, range.begin, range.size());
}

void Sequence::fill(cl_mem buffer, std::span<const Range> ranges, std::uint8_t byte) {
    constexpr std::size_t rows_worth_a_copy = 8;
    while (!ranges.empty()) {
        const Range first = ranges.front();
        const std::uint64_t pitch = ranges.size() > 1 ? ranges[1].begin - first.begin : 0;
        std::size_t rows = 1;
        while (rows < ranges.size() &&
               ranges[rows] == Range{first.begin + rows * pitch, first.end + rows * pitch}) {
            ++rows;
        }
        // Some drivers want the last row's padding to lie inside the buffer, so that row is left for a fill.
        const Size3 region{first.size(), rows - 1, 1};
        const Shared<cl_mem> pattern =
            rows >= rows_worth_a_copy ? allocate(*command_.queue->context, region[0] * region[1]) : nullptr;
        if (pattern) {
            const Size3 from{};
            const Size3 to{first.begin, 0, 0};
            fill(pattern.get(), {0, region[0] * region[1]}, byte);
            enqueue(driver().clEnqueueCopyBufferRect, pattern.get(), buffer, from.data(), to.data(),
                    region.data(), std::size_t{0}, std::size_t{0}, pitch, std::size_t{0});
        } else {
            fill(buffer, first, byte);
        }
        ranges = ranges.subspan(pattern ? region[1] : 1);
    }
}

void Sequence::copy(cl_mem from, Range range, cl_mem to, std::uint64_t offset) {
    enqueue(driver().clEnqueueCopyBuffer, from, to, range.begin, offset, range.size());
}

void Sequence::read(cl_mem buffer, Range range, void* destination) {
    enqueue(driver().clEnqueueReadBuffer, buffer, cl_bool{CL_FALSE}, range.begin, range.size(), destination);
}

Submission Sequence::submission() {
    if (last_) { // a cancelled event stops only the commands that wait for it directly, on Intel's runtime
        waits_.insert(waits_.end(), submission_.wait_list.begin(), submission_.wait_list.end());
    }
    Submission changed = submission_;
    changed.wait_list = waits_;
    return changed;
}

void Sequence::continue_after(Shared<cl_event> event) {
    last_ = std::move(event);
    waits_ = {last_.get()};
    kept_.push_back(last_);
}

LastUse Sequence::last() const {
    driver().clFlush(submission_.queue);
    return {last_, command_.queue.get()};
}

} // namespace cleat::check::kernels
