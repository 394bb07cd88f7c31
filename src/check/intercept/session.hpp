#pragma once

#include "check/model/driver.hpp"
#include "check/model/instrument.hpp"
#include "check/model/model.hpp"

namespace cleat::check {

/// The checker in one process. Its functions take the model's lock themselves.
class Session {
public:
    /// Starts one at the first call, and again in a forked child. It is never destroyed: the program's global
    /// destructors still make calls.
    static Session& current();
    static Session* if_running();

    Model& model() { return model_; }
    Checks checks() const { return model_.checks(); }
    const std::vector<std::unique_ptr<Instrument>>& instruments() const { return instruments_; }

    void count_call() {
        model_.reporter().journal().counter(calls_counter).fetch_add(1, std::memory_order_relaxed);
    }

    /// Enters an object that a call has created. Unless it has an owner, its context is.
    void adopt(const Call& call, ObjectKind kind, void* handle, const std::shared_ptr<Object>& object);
    void release(const std::shared_ptr<Object>& object, const Stack* at);
    void let_go(const std::shared_ptr<Object>& object);

    /// The program is about to learn that these commands are complete.
    void complete(std::span<const Stamp> stamps);

    /// Call once a driver is loaded, so that the instruments hear of the exit before the driver does.
    void watch_for_exit();

private:
    Session();
    void tell_destroyed(const std::vector<std::shared_ptr<Object>>& objects);

    Model model_;
    std::vector<std::unique_ptr<Instrument>> instruments_; ///< outermost first
    std::atomic<bool> watches_for_exit_{false};
};

/// Sets for a scope whether this thread runs the checker and the driver, or the program.
class RunningInside {
public:
    explicit RunningInside(bool inside) : before_{preload().set_inside(inside)} {}
    RunningInside(const RunningInside&) = delete;
    RunningInside& operator=(const RunningInside&) = delete;
    ~RunningInside() { preload().set_inside(before_); }

private:
    bool before_;
};

} // namespace cleat::check
