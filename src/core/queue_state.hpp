#pragma once

#include "core/fault_watch.hpp"
#include "core/launch_timer.hpp"
#include "core/memory.hpp"
#include "core/scratch.hpp"

#include <cleat/queue.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <mutex>

namespace cleat::detail {

/// A command queue, and the bound on what is pending in it.
///
/// Commands are counted into batches, each ended by a marker. When a batch is full, the queue waits for the
/// batch before the last, so the device always has work while memory stays flat.
class QueueState {
public:
    QueueState(Context context, Owned<cl_command_queue> handle, const QueueOptions& options);
    QueueState(const QueueState&) = delete;
    QueueState& operator=(const QueueState&) = delete;
    ~QueueState();

    const Context& context() const { return context_; }
    cl_command_queue native() const { return handle_.get(); }
    const std::shared_ptr<_cl_command_queue>& handle() const { return handle_; }
    ScratchPool& scratch() { return scratch_; }
    MemoryAccount& account() const { return *account_; }
    ResultMapper& results() const { return *results_; }
    FaultWatch& faults() { return faults_; }
    bool slices_long_launches() const { return timer_ != nullptr; }

    /// Calls `command` with a place for its event, which is null unless the caller wants `event` or this is
    /// the first use of one of the `buffers`. Returns its status.
    template <typename Command>
    [[nodiscard]] cl_int enqueue(std::span<Memory* const> buffers, Event* event, Command command) const {
        const bool is_first_use = std::ranges::any_of(buffers, &Memory::is_unused);
        cl_event fresh = nullptr;
        const cl_int status = command(is_first_use || event != nullptr ? &fresh : nullptr);
        if (status == CL_SUCCESS && fresh != nullptr) {
            follow(fresh, is_first_use ? buffers : std::span<Memory* const>{}, event);
        }
        return status;
    }

    /// The same for a command on one region. It throws "cannot <action>".
    template <typename Command>
    void enqueue(std::string_view action, const Region& region, Event* event, Command command) const {
        account_->check(enqueue(std::array{region.memory().get()}, event, command), action);
    }

    /// Another idle queue of the context. Handing it back keeps it, with its scratch memory, for the next
    /// job.
    Queue take_sibling();
    void keep_sibling(Queue sibling);

    /// Frees the device memory that is only kept for later.
    void drop_spares();

    /// Counts a command that has been enqueued.
    void note_command() { add_weight(1); }

    /// Counts an enqueued transfer, and keeps its host memory alive until it has ended.
    void note_transfer(std::shared_ptr<void> host_memory, std::uint64_t size);

    /// Counts a new buffer: the driver holds on to one that has been released while commands use it.
    void note_allocation(std::uint64_t size);

    /// Only if slices_long_launches().
    LaunchTimer& timer() const { return *timer_; }

    /// Like mark(), but the driver need not start the commands yet.
    Event unflushed_mark() const;
    Event mark() const;
    void finish();

    /// Lets the pending commands end while the driver is whole, for a queue that is alive at the exit.
    void settle() noexcept;

private:
    struct Batch {
        Event end;
        std::vector<std::shared_ptr<void>> host_memory;
    };

    void follow(cl_event fresh, std::span<Memory* const> first_used, Event* event) const;
    void finish_commands();
    void add_weight(std::uint64_t weight);
    [[nodiscard]] cl_int enqueue_marker(cl_event* marker) const;

    Context context_;
    std::shared_ptr<MemoryAccount> account_;
    std::shared_ptr<_cl_command_queue> handle_;
    std::shared_ptr<ResultMapper> results_ = std::make_shared<ResultMapper>(handle_);
    FaultWatch faults_{results_};
    std::unique_ptr<LaunchTimer> timer_; ///< only where long launches are sliced
    ScratchPool scratch_;
    std::mutex siblings_mutex_;
    std::vector<Queue> siblings_;
    std::atomic<std::uint64_t> open_weight_{0};
    std::mutex mutex_;
    Batch open_;
    std::deque<Batch> closed_;
    std::atomic<bool> failure_reported_{false};
};

} // namespace cleat::detail
