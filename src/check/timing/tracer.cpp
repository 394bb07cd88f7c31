#include "check/timing/timing.hpp"
#include "timed_commands.hpp"

#include <chrono>

namespace cleat::check {
namespace {

/// Numbers things in the order of their first appearance.
template <typename Key>
std::uint32_t number_of(std::map<Key, std::uint32_t>& numbers, const Key& key) {
    return numbers.try_emplace(key, static_cast<std::uint32_t>(numbers.size())).first->second;
}

class Tracer final : public Instrument {
public:
    explicit Tracer(Model& model) : model_{model} {}

    cl_int submit(Command& command, const Submission& submission, const Forward& forward) override {
        if (command.kind == Command::Kind::marker || command.kind == Command::Kind::barrier) {
            return forward(submission);
        }
        if (constexpr std::uint64_t collect_every = 1024; ++submitted_ % collect_every == 0) {
            collect();
        }
        return timed_.forward(submission, forward, describe(command));
    }

    void host_waited() override { collect(); }
    void exiting() override { collect(); }

private:
    /// The span, with the host's time of enqueuing as its start.
    SpanRecord describe(const Command& command) {
        SpanRecord span{.device = command.queue->device.name};
        if (command.launch) {
            span.name = command.launch->kernel->name;
            span.size = command.launch->describe();
            span.is_kernel = true;
        } else {
            span.name = command.function.substr(std::string_view{"clEnqueue"}.size());
            const auto& region = command.target ? command.target : command.source;
            span.bytes = region ? region->extent.bytes() : 0;
        }
        const std::lock_guard lock{mutex_};
        span.device_number = number_of(devices_, command.queue->device.handle);
        span.queue_number = number_of(queues_, command.queue);
        span.start = std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count();
        return span;
    }

    void collect() {
        std::string records;
        timed_.collect([&](SpanRecord span, const CommandTimes& times) {
            const std::int64_t offset = clock_offset(span, times);
            span.start = static_cast<std::int64_t>(times.start) + offset;
            span.end = static_cast<std::int64_t>(times.end) + offset;
            records += encode(span);
        });
        if (!records.empty()) {
            model_.reporter().journal().append_encoded(records);
        }
    }

    /// From a device's clock to the host's. Both saw its first command being enqueued.
    std::int64_t clock_offset(const SpanRecord& span, const CommandTimes& times) {
        const std::lock_guard lock{mutex_};
        return clock_offsets_
            .try_emplace(span.device_number, span.start - static_cast<std::int64_t>(times.queued))
            .first->second;
    }

    Model& model_;
    TimedCommands<SpanRecord> timed_;
    std::atomic<std::uint64_t> submitted_{0};
    std::mutex mutex_;
    std::map<cl_device_id, std::uint32_t> devices_;
    std::map<std::shared_ptr<Queue>, std::uint32_t> queues_;
    std::map<std::uint32_t, std::int64_t> clock_offsets_;
};

} // namespace

std::unique_ptr<Instrument> make_tracer(Model& model) {
    return std::make_unique<Tracer>(model);
}

} // namespace cleat::check
