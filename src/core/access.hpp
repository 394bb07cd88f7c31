#pragma once

#include "core/driver.hpp"

#include <cleat/expression.hpp>
#include <cleat/queue.hpp>

namespace cleat::detail {

struct Access {
    template <typename Wrapper>
    static auto& state(const Wrapper& wrapper) {
        return *wrapper.state_;
    }

    static const std::shared_ptr<_cl_sampler>& handle(const Sampler& sampler) { return sampler.handle_; }

    static Kernel kernel(std::shared_ptr<KernelState> state) { return Kernel{std::move(state)}; }

    static Event event(std::shared_ptr<_cl_event> handle, std::shared_ptr<MemoryAccount> account) {
        Event event;
        event.last_ = std::move(handle);
        event.account_ = std::move(account);
        return event;
    }

    static std::shared_ptr<const FaultCheck>& faults(Event& event) { return event.faults_; }

    static Event spanning(const Event& first, Event last) {
        last.first_ = first.last_;
        return last;
    }

    /// The same device under another description. Every choice of path follows the description, so
    /// tests can run a GPU's path, or one without doubles, on any device.
    static Device described_as(Device device, DeviceInfo info) {
        device.info_ = std::make_shared<const DeviceInfo>(std::move(info));
        return device;
    }

    /// Whether the error was made without a kind of its own.
    static bool is_kind_inferred(const Error& error) { return error.is_kind_inferred_; }

    static const std::string& text(const Expression& expression) { return expression.text_; }
    static const std::vector<Binding>& bindings(const Expression& expression) { return expression.bindings_; }
    static const std::vector<std::string>& sources(const Expression& expression) {
        return expression.sources_;
    }
    static void add(Expression& expression, Binding binding) {
        expression.bindings_.push_back(std::move(binding));
    }

    /// A launch whose argument types are only known at run time.
    static void launch(const Queue& queue, const Kernel& kernel, const Grid& grid,
                       std::span<const Argument> arguments, const Slicing* slicing = nullptr,
                       Event* event = nullptr) {
        queue.launch(kernel, grid, arguments, slicing, event);
    }

    static void write(const Queue& queue, const Region& target, std::span<const std::byte> bytes) {
        queue.write_bytes(target, bytes, 1);
    }

    static void read(const Queue& queue, const Region& source, std::span<std::byte> bytes) {
        queue.read_bytes(source, bytes, 1);
    }

    static void copy(const Queue& queue, const Region& source, const Region& target) {
        queue.copy_bytes(source, target, 1);
    }

    static std::shared_ptr<void> map(const Queue& queue, const Region& region, bool writable) {
        return queue.map_bytes(region, writable);
    }
};

} // namespace cleat::detail
