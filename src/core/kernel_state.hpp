#pragma once

#include "core/kernel_turns.hpp"
#include "core/launch_history.hpp"
#include "core/program_state.hpp"

#include <cleat/grid.hpp>

#include <mutex>

namespace cleat::detail {

/// What a launch of one kernel on one device has to respect.
struct KernelLimits {
    std::size_t max_group_size = 0;
    std::optional<Grid::Shape> required_group; ///< from reqd_work_group_size
    std::uint64_t own_local_memory = 0;        ///< declared in the kernel, apart from its arguments
};

class KernelState {
public:
    KernelState(std::shared_ptr<ProgramState> program, Owned<cl_kernel> handle, Signature signature);

    cl_kernel native() const { return handle_.get(); }
    ProgramState& program() const { return *program_; }
    const Signature& signature() const { return signature_; }
    const KernelLimits& limits() const { return limits_; }
    KernelTurns* turns() const { return turns_; }

    /// What is launched in this kernel's place where loops may be cut short, or null. See loop_guard.hpp.
    KernelState* loop_guard();

    /// This kernel's entry in `histories`, which is looked up once.
    const std::shared_ptr<LaunchHistory>& history(LaunchHistories& histories);

    /// Arguments are state of the kernel, so this is held from setting them until the launch is enqueued.
    std::mutex& argument_mutex() { return argument_mutex_; }

private:
    std::shared_ptr<ProgramState> program_;
    Owned<cl_kernel> handle_;
    Signature signature_;
    KernelLimits limits_;
    KernelTurns* turns_;
    std::mutex argument_mutex_;
    std::once_flag history_lookup_;
    std::shared_ptr<LaunchHistory> history_;
    std::optional<std::unique_ptr<KernelState>> loop_guard_; ///< none until it is first asked for
};

} // namespace cleat::detail
