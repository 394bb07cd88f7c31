#include "core/access.hpp"
#include "core/platforms.hpp"
#include "core/queue_state.hpp"

#include <fmt/format.h>

#include <exception>
#include <thread>
#include <tuple>

namespace cleat {
namespace detail {
namespace {

// A batch is full at 512 commands, 16 MiB of host memory or 256 MiB of new buffers.
constexpr std::uint64_t batch_weight = 512;
constexpr std::uint64_t host_bytes_per_weight = 32 << 10;
constexpr std::uint64_t device_bytes_per_weight = 512 << 10;

bool slices(const DeviceInfo& device, const QueueOptions& options) {
    return options.slice_long_launches.value_or(device.has_watchdog);
}

std::shared_ptr<QueueState> make_queue(const Context& context, Owned<cl_command_queue> handle,
                                       const QueueOptions& options) {
    auto queue = std::make_shared<QueueState>(context, std::move(handle), options);
    before_exit(queue, [state = queue.get()] { state->settle(); });
    return queue;
}

std::shared_ptr<QueueState> open_queue(const Context& context, const QueueOptions& options) {
    const bool is_timed = options.timing || slices(context.device().info(), options); // for the LaunchTimer
    const cl_command_queue_properties properties = is_timed ? CL_QUEUE_PROFILING_ENABLE : 0;
    return make_queue(context,
                      create("create a queue", driver().clCreateCommandQueue, context.native(),
                             context.device().native(), properties),
                      options);
}

std::shared_ptr<QueueState> adopt_queue(cl_command_queue native) {
    Owned<cl_command_queue> handle = retain(driver().clRetainCommandQueue, native);
    const auto get_info = driver().clGetCommandQueueInfo;
    if ((query<cl_command_queue_properties>(get_info, native, CL_QUEUE_PROPERTIES) &
         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
        throw Error{ErrorKind::usage,
                    "cannot adopt an out-of-order queue: cleat relies on the order of commands",
                    "make a Queue from a Context that adopts the queue's cl_context"};
    }
    const Device device{query<cl_device_id>(get_info, native, CL_QUEUE_DEVICE)};
    return make_queue(Context{query<cl_context>(get_info, native, CL_QUEUE_CONTEXT), device},
                      std::move(handle), {});
}

} // namespace

QueueState::QueueState(Context context, Owned<cl_command_queue> handle, const QueueOptions& options)
    : context_{std::move(context)}, account_{Access::state(context_).account()}, handle_{std::move(handle)} {
    const DeviceInfo& device = context_.device().info();
    if (slices(device, options)) {
        timer_ = std::make_unique<LaunchTimer>(native(), device);
    }
}

QueueState::~QueueState() {
    if (is_forked()) {
        std::ignore = timer_.release(); // its thread stayed in the parent
        return;
    }
    const bool reported = failure_reported_ || std::uncaught_exceptions() > 0;
    try {
        finish();
    } catch (const std::exception& error) {
        if (!reported) {
            warn(error.what());
        }
    }
    results_->finish(); // an Event may keep it, and must not wait for an adopted queue at its own end
}

Queue QueueState::take_sibling() {
    const std::scoped_lock lock{siblings_mutex_};
    if (siblings_.empty()) {
        return Queue{context_, {.slice_long_launches = slices_long_launches()}};
    }
    Queue sibling = std::move(siblings_.back());
    siblings_.pop_back();
    return sibling;
}

void QueueState::keep_sibling(Queue sibling) {
    if (context_.memory_in_use() <= context_.memory_limit() / 2) {
        const std::scoped_lock lock{siblings_mutex_};
        siblings_.push_back(std::move(sibling));
    }
}

void QueueState::drop_spares() {
    scratch_.clear();
    const std::scoped_lock lock{siblings_mutex_};
    siblings_.clear();
}

void QueueState::follow(cl_event fresh, std::span<Memory* const> first_used, Event* event) const {
    const std::shared_ptr<_cl_event> handle = Owned<cl_event>{fresh};
    if (!first_used.empty()) {
        account_->watch(handle);
        std::ranges::for_each(first_used, &Memory::note_use);
    }
    if (event != nullptr) {
        *event = Access::event(handle, account_);
    }
}

void QueueState::note_transfer(std::shared_ptr<void> host_memory, std::uint64_t size) {
    {
        const std::scoped_lock lock{mutex_};
        open_.host_memory.push_back(std::move(host_memory));
    }
    add_weight(1 + size / host_bytes_per_weight);
}

void QueueState::note_allocation(std::uint64_t size) {
    add_weight(size / device_bytes_per_weight);
}

void QueueState::add_weight(std::uint64_t weight) {
    if (open_weight_.fetch_add(weight, std::memory_order_relaxed) + weight < batch_weight) {
        return;
    }
    const std::scoped_lock lock{mutex_};
    if (open_weight_ < batch_weight) {
        return;
    }
    open_weight_ = 0;
    open_.end = mark();
    closed_.push_back(std::exchange(open_, {}));
    if (closed_.size() > 1) {
        closed_.front().end.wait();
        closed_.pop_front();
    }
}

cl_int QueueState::enqueue_marker(cl_event* marker) const {
    // rusticl 22 completes the events of one flush in any order, but all before those of the next.
    if (is_rusticl(context_.device().info())) {
        if (const cl_int status = driver().clFlush(native()); status != CL_SUCCESS) {
            return status;
        }
    }
    return driver().clEnqueueMarkerWithWaitList(native(), 0, nullptr, marker);
}

Event QueueState::unflushed_mark() const {
    cl_event marker = nullptr;
    check(enqueue_marker(&marker), "mark a point in the queue");
    return Access::event(Owned<cl_event>{marker}, account_);
}

Event QueueState::mark() const {
    Event event = unflushed_mark();
    check(driver().clFlush(native()), "start the queue's commands");
    return event;
}

void QueueState::settle() noexcept try {
    // A command may be waiting for a user event that nobody will complete now.
    constexpr std::chrono::seconds patience{30};
    const auto deadline = std::chrono::steady_clock::now() + patience;
    if (timer_) {
        timer_->stop();
    }
    const std::shared_ptr<const FaultCheck> faults = faults_.collect();
    check(results_->unmap_released(), "unmap a result");
    const Event end = mark();
    while (execution_status(end.native()) > CL_COMPLETE) {
        if (std::chrono::steady_clock::now() >= deadline) {
            return;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    if (faults) {
        faults->verify();
    }
} catch (const std::exception& error) {
    if (!failure_reported_.exchange(true)) {
        warn(error.what());
    }
}

void QueueState::finish() {
    require_not_forked();
    faults_.verify_after([this] { finish_commands(); });
}

void QueueState::finish_commands() {
    const std::scoped_lock lock{mutex_};
    try {
        // On rusticl 22, clFinish waits only if some command has not been flushed yet.
        const cl_int marked = is_rusticl(context_.device().info()) ? enqueue_marker(nullptr) : CL_SUCCESS;
        if (const cl_int status = std::min(marked, drain(native())); status != CL_SUCCESS) {
            account_->fail(status, fmt::format("finish the work on '{}'", context_.device().info().name));
        }
        account_->verify();
    } catch (const Error&) {
        failure_reported_ = true;
        throw;
    }
    open_weight_ = 0;
    open_ = {};
    closed_.clear();
}

} // namespace detail

Queue::Queue(const Device& device, const QueueOptions& options) : Queue{Context{device}, options} {}

Queue::Queue(const Context& context, const QueueOptions& options)
    : state_{detail::open_queue(context, options)} {}

Queue::Queue(cl_command_queue native) : state_{detail::adopt_queue(native)} {}

const Context& Queue::context() const {
    return state_->context();
}

cl_command_queue Queue::native() const {
    return state_->native();
}

Event Queue::mark() const {
    const auto faults = state_->faults().collect();
    Event event = state_->mark();
    detail::Access::faults(event) = faults;
    state_->note_command();
    return event;
}

void Queue::wait_for(const Event& event) const {
    Event command = event;
    if (const auto faults = std::exchange(detail::Access::faults(command), nullptr)) {
        state_->faults().inherit(*faults);
    }
    if (command.done()) {
        return;
    }
    cl_event awaited = event.native();
    const cl_int status = detail::driver().clEnqueueBarrierWithWaitList(native(), 1, &awaited, nullptr);
    if (status == CL_INVALID_CONTEXT) {
        throw Error{ErrorKind::usage, "a queue cannot wait for an event of another context",
                    "wait on the host, with Event::wait()", status};
    }
    detail::check(status, "make a queue wait for an event");
    state_->note_command();
}

void Queue::finish() const {
    state_->finish();
}

} // namespace cleat
