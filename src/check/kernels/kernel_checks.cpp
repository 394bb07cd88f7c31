#include "check/kernels/kernel_checks.hpp"

#include "check/kernels/launcher.hpp"
#include "check/model/call.hpp"

namespace cleat::check {
namespace kernels {
namespace {

class KernelChecks final : public Instrument {
public:
    explicit KernelChecks(Model& model)
        : rewriter_{model.helper_folder(), cache_}, sources_{cache_, rewriter_}, marks_{model, results_},
          launcher_{model, sources_, rewriter_, marks_, results_} {}

    void destroyed(Object& object) override {
        const std::lock_guard lock{mutex_};
        object.attachment.reset();
    }

    void built(const std::shared_ptr<Program>& program) override {
        const std::lock_guard lock{mutex_};
        std::vector<ProgramSource> inputs;
        for (const auto& input : program->inputs) {
            inputs.push_back(input->attachment ? attached<Twins>(*input)->source : sources_.of(*input, {}));
        }
        program->attachment.reset();
        attached<Twins>(*program)->source = sources_.of(*program, inputs);
    }

    cl_int submit(Command& command, const Submission& submission, const Forward& forward) override {
        results_.collect(false);
        std::unique_lock lock{mutex_};
        if (command.launch) {
            return launcher_.launch(command, submission, forward);
        }
        Sequence sequence{command, submission};
        marks_.mirror(command, sequence);
        lock.unlock(); // the command may block
        const cl_int status = forward(sequence.submission());
        if (status != CL_SUCCESS && command.kind == Command::Kind::copy && command.target &&
            command.target->memory) {
            lock.lock();
            Marks::forget(*command.target->memory); // its marks were copied, and its bytes were not
        }
        return status;
    }

    void host_waited() override { results_.collect(false); }
    void exiting() override { results_.collect(true); }

    void returned(const Call& call) override {
        if (call.api() == Api::clWaitForEvents) {
            results_.collect(true);
        } else if (call.api() == Api::clFinish) {
            results_.finish(call.object<Queue>("command_queue").get());
        } else if (call.api() == Api::clGetProgramInfo &&
                   call.get<cl_program_info>("param_name") == CL_PROGRAM_BINARIES) {
            remember_binaries(call);
        } else if (const auto kernel =
                       call.api() == Api::clSetKernelExecInfo ? call.object<Kernel>("kernel") : nullptr) {
            const std::lock_guard lock{mutex_};
            (*attached<ExecutionInfo>(*kernel))[call.get<cl_kernel_exec_info>("param_name")].assign(
                call.get<const char*>("param_value"), call.get<std::size_t>("param_value_size"));
        }
    }

private:
    /// A program that caches its binaries would otherwise switch the checks off.
    void remember_binaries(const Call& call) {
        const auto program = call.object<Program>("program");
        const auto* binaries = call.get<const char* const*>("param_value");
        if (!program || binaries == nullptr) {
            return;
        }
        const auto sizes = query_list<std::size_t>(driver().clGetProgramInfo, call.get<cl_program>("program"),
                                                   cl_program_info{CL_PROGRAM_BINARY_SIZES});
        const std::lock_guard lock{mutex_};
        for (std::size_t index = 0; index < sizes.size(); ++index) {
            if (binaries[index] != nullptr && sizes[index] != 0) {
                sources_.remember({binaries[index], sizes[index]}, attached<Twins>(*program)->source);
            }
        }
    }

    std::recursive_mutex mutex_; ///< a driver may run a callback inside the call that we make
    DiskCache cache_;
    Results results_;
    Rewriter rewriter_;
    Sources sources_;
    Marks marks_;
    Launcher launcher_;
};

} // namespace
} // namespace kernels

std::unique_ptr<Instrument> make_kernel_checks(Model& model) {
    return std::make_unique<kernels::KernelChecks>(model);
}

} // namespace cleat::check
