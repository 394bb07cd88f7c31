#include "failures.hpp"

#include "base/environment.hpp"
#include "check/model/driver.hpp"
#include "ledger.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

namespace cleat::test {
namespace {

/// What all processes of a run share.
struct Progress {
    std::atomic<std::uint64_t> calls;
    std::atomic<bool> has_struck;
    std::atomic<const void*> lost_device; ///< null for all of them
};

Progress& map_progress(const std::string& path) {
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (ftruncate(file, sizeof(Progress)) != 0) {
        std::abort();
    }
    void* shared = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return *static_cast<Progress*>(shared);
}

void connect_real_loader() {
    void* loader = dlopen(CLEAT_REAL_LOADER, RTLD_LAZY);
    check::PreloadServices services{};
    for (std::size_t index = 0; index < check::api_count; ++index) {
        services.loader[index] = dlsym(loader, check::api_names[index]);
    }
    check::connect_driver(services);
}

/// The return addresses outside this library, innermost first, as offsets in their modules.
std::string describe_stack() {
    std::array<void*, 40> addresses{};
    const int depth = backtrace(addresses.data(), addresses.size());
    Dl_info own{};
    dladdr(addresses[0], &own);
    std::string stack;
    for (void* address : std::span{addresses.data(), static_cast<std::size_t>(depth)}) {
        if (Dl_info place{}; dladdr(address, &place) != 0 && place.dli_fbase != own.dli_fbase) {
            stack += ' ' + std::to_string(check::to_word(address) - check::to_word(place.dli_fbase));
        }
    }
    return stack;
}

template <typename T>
void replace_answer(const check::Call& call, cl_uint name, T answer) {
    if (void* value = call.get<void*>("param_value");
        value != nullptr && call.get<cl_uint>("param_name") == name) {
        std::memcpy(value, &answer, sizeof answer);
    }
}

class FailingDriver {
public:
    FailingDriver() { connect_real_loader(); }

    void serve(check::Call& call) {
        const std::uint64_t number = ++progress_.calls;
        const bool is_first_use = ledger_.is_first_use(call);
        if (way_ == "none") {
            log("call " + std::to_string(number) + (is_first_use ? " first-use " : " other ") +
                std::string{call.signature().name} + describe_stack());
        }
        ledger_.before(call);
        const bool strikes = way_ != "none" && number >= chosen_call_ &&
                             (is_first_use || way_ == "memory" || way_ == "lost") && strike(call);
        if (strikes && way_ == "memory") {
            refuse(call, CL_OUT_OF_HOST_MEMORY, call.signature().releases);
        } else if (strikes && way_ == "first-use") {
            refuse(call, late_failure, false);
        } else if (is_lost(call)) {
            refuse_as_lost(call);
        } else if (strikes || (call.signature().enqueues && ledger_.meets_failed_event(call))) {
            fail_in_event(call);
        } else {
            pass(call);
        }
    }

    void log_imbalances() {
        for (const std::string& imbalance : ledger_.imbalances()) {
            log("left " + imbalance);
        }
    }

private:
    static constexpr cl_int late_failure = CL_MEM_OBJECT_ALLOCATION_FAILURE;

    /// True for one call only.
    bool strike(const check::Call& call) {
        const std::scoped_lock lock{striking_};
        if (progress_.has_struck) {
            return false;
        }
        progress_.lost_device = ledger_.device_of(call);
        progress_.has_struck = true;
        log("failed " + std::string{call.signature().name});
        return true;
    }

    bool is_lost(const check::Call& call) {
        return way_ == "lost" && progress_.has_struck &&
               (progress_.lost_device == nullptr || progress_.lost_device == ledger_.device_of(call));
    }

    static void refuse(check::Call& call, cl_int status, bool takes_effect) {
        if (takes_effect) {
            call.forward();
        }
        call.answer(status);
    }

    /// A lost device touches no more of the host's memory, so the real one has to finish before anyone is
    /// told.
    static void refuse_as_lost(check::Call& call) {
        if (call.api() == check::Api::clGetEventInfo) {
            auto* const event = call.get<cl_event>("event");
            check::driver().clWaitForEvents(1, &event);
        }
        refuse(call, CL_OUT_OF_RESOURCES,
               call.signature().releases || call.api() == check::Api::clFinish ||
                   call.api() == check::Api::clWaitForEvents);
    }

    /// A marker stands in for the command. A mapping has no pointer to give, so it fails at once.
    void fail_in_event(check::Call& call) {
        if (call.has("errcode_ret")) {
            return call.answer(late_failure);
        }
        call.answer(check::driver().clEnqueueMarkerWithWaitList(call.get<cl_command_queue>("command_queue"),
                                                                0, nullptr, call.get<cl_event*>("event")));
        ledger_.after(call, false);
    }

    void pass(check::Call& call) {
        const bool meets_failure = ledger_.meets_failed_event(call);
        if (call.forward() != CL_SUCCESS) {
            return;
        }
        ledger_.after(call, true);
        if (is_gpu_ && call.api() == check::Api::clGetDeviceInfo) {
            replace_answer(call, CL_DEVICE_TYPE, cl_device_type{CL_DEVICE_TYPE_GPU});
            replace_answer(call, CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool{CL_FALSE});
        } else if (meets_failure && call.api() == check::Api::clGetEventInfo) {
            replace_answer(call, CL_EVENT_COMMAND_EXECUTION_STATUS, late_failure);
        } else if (meets_failure && call.api() == check::Api::clGetEventProfilingInfo) {
            call.answer(CL_PROFILING_INFO_NOT_AVAILABLE);
        } else if (meets_failure && call.api() == check::Api::clWaitForEvents) {
            call.answer(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        }
    }

    void log(const std::string& line) const { dprintf(log_, "%s\n", line.c_str()); }

    std::string way_ = base::environment("FAULT_WAY").value();
    std::uint64_t chosen_call_ = std::stoull(base::environment("FAULT_CALL").value());
    std::string log_path_ = base::environment("FAULT_LOG").value();
    bool is_gpu_ = base::environment("FAULT_GPU").has_value();
    int log_ = open(log_path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    Progress& progress_ = map_progress(log_path_ + ".progress");
    std::mutex striking_;
    Ledger ledger_;
};

/// It is never destroyed, because calls may come until the process ends.
std::atomic<FailingDriver*> started_driver{nullptr};

[[gnu::destructor]] void log_what_is_left() {
    if (FailingDriver* driver = started_driver) {
        driver->log_imbalances();
    }
}

} // namespace

check::Word pass_or_fail(check::Api api, const check::Word* arguments) {
    static FailingDriver& driver = *(started_driver = new FailingDriver);
    check::Call call{api, arguments, nullptr};
    driver.serve(call);
    return call.finish();
}

} // namespace cleat::test
