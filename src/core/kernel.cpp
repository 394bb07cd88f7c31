#include "core/kernel_state.hpp"

#include "core/loop_guard.hpp"

#include <cleat/queue.hpp>

namespace cleat {
namespace detail {
namespace {

KernelLimits read_limits(cl_kernel kernel, cl_device_id device) {
    const auto get_info = driver().clGetKernelWorkGroupInfo;
    KernelLimits limits{
        .max_group_size = query<std::size_t>(get_info, kernel, device, CL_KERNEL_WORK_GROUP_SIZE),
        .own_local_memory = query<cl_ulong>(get_info, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE),
    };
    const auto required =
        query<std::array<std::size_t, 3>>(get_info, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    if (required[0] != 0) {
        limits.required_group = {required[0], required[1], required[2]};
    }
    return limits;
}

std::shared_ptr<KernelState> adopt_kernel(const Device& device, cl_kernel native) {
    Owned<cl_kernel> handle = retain(driver().clRetainKernel, native);
    auto* program = query<cl_program>(driver().clGetKernelInfo, native, CL_KERNEL_PROGRAM);
    return std::make_shared<KernelState>(
        std::make_shared<ProgramState>(device, retain(driver().clRetainProgram, program)), std::move(handle),
        read_signature(native));
}

} // namespace

KernelState::KernelState(std::shared_ptr<ProgramState> program, Owned<cl_kernel> handle, Signature signature)
    : program_{std::move(program)}, handle_{std::move(handle)},
      signature_{std::move(signature)}, limits_{read_limits(handle_.get(), program_->device().native())},
      turns_{KernelTurns::of(program_->device().info(), signature_.kernel)} {}

const std::shared_ptr<LaunchHistory>& KernelState::history(LaunchHistories& histories) {
    std::call_once(history_lookup_,
                   [&] { history_ = histories.of(program_->identity(), signature_.kernel); });
    return history_;
}

KernelState* KernelState::loop_guard() {
    if (program_->loop_guards() == nullptr) {
        return nullptr;
    }
    const std::scoped_lock lock{argument_mutex_};
    if (!loop_guard_) {
        loop_guard_ = build_loop_guard(*this);
    }
    return loop_guard_->get();
}

} // namespace detail

Kernel::Kernel(std::shared_ptr<detail::KernelState> state) : state_{std::move(state)} {}

Kernel::Kernel(const Queue& queue, cl_kernel native) : state_{detail::adopt_kernel(queue.device(), native)} {}

const std::string& Kernel::name() const {
    return state_->signature().kernel;
}

const Signature& Kernel::signature() const {
    return state_->signature();
}

const std::optional<Grid::Shape>& Kernel::required_group() const {
    return state_->limits().required_group;
}

std::size_t Kernel::max_group_size() const {
    return state_->limits().max_group_size;
}

cl_kernel Kernel::native() const {
    return state_->native();
}

} // namespace cleat
