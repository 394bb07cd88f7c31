#include "check/model/driver.hpp"

#include "base/status.hpp"

#include <atomic>
#include <tuple>

namespace cleat::check {
namespace {

PreloadServices preload_services;
Driver loader_functions;
std::atomic<void (*)(const std::string&)> failure_listener{nullptr};
std::atomic<bool> query_went_unanswered{false};

void tell_failure(std::string_view subject, cl_int status) {
    if (const auto tell = failure_listener.load()) {
        tell(std::string{subject} + " gave " + base::describe_status(status));
    }
}

/// Tells of a failure that is the machine's. True if the call only asks or waits, and so is worth repeating.
bool note_own_status(Api api, cl_int status, bool is_repeat) {
    if (!base::is_resource_failure(status)) {
        return false;
    }
    const std::string_view name = api_names[static_cast<std::size_t>(api)];
    if (is_repeat && name.starts_with("clGet") && !name.starts_with("clGetEvent")) {
        query_went_unanswered = true;
    }
    tell_failure(name, status);
    return name.starts_with("clGet") || name.starts_with("clRetain") || api == Api::clWaitForEvents;
}

template <Api Called, typename Result, typename... Parameters>
Result own_call(Parameters... arguments) {
    const auto function = reinterpret_cast<Result (*)(Parameters...)>(
        preload_services.loader[static_cast<std::size_t>(Called)]);
    using Last = std::tuple_element_t<sizeof...(Parameters), std::tuple<void, Parameters...>>;
    if constexpr (std::is_same_v<Result, cl_int>) {
        cl_int status = function(arguments...);
        if (status != CL_SUCCESS && note_own_status(Called, status, false)) {
            status = function(arguments...);
            note_own_status(Called, status, true);
        }
        return status;
    } else if constexpr (std::is_same_v<Last, cl_int*>) {
        cl_int unasked = CL_SUCCESS;
        std::tuple all{arguments...};
        cl_int*& status = std::get<sizeof...(Parameters) - 1>(all);
        status = status != nullptr ? status : &unasked;
        const Result result = std::apply(function, all);
        note_own_status(Called, *status, false);
        return result;
    } else {
        return function(arguments...);
    }
}

template <Api Called, typename Result, typename... Parameters>
void connect(Result (*&function)(Parameters...)) {
    if (preload_services.loader[static_cast<std::size_t>(Called)] != nullptr) {
        function = own_call<Called, Result, Parameters...>;
    }
}

} // namespace

const Driver& driver() {
    return loader_functions;
}

const PreloadServices& preload() {
    return preload_services;
}

void connect_driver(const PreloadServices& services) {
    preload_services = services;
#define CLEAT_CALL(name, ...) connect<Api::name>(loader_functions.name);
#include "check/api/calls.def"
}

void on_own_failure(void (*tell)(const std::string&)) {
    failure_listener = tell;
}

bool lacks_answers() {
    return query_went_unanswered.load(std::memory_order_relaxed);
}

cl_int execution_status(cl_event event) {
    cl_int status = CL_COMPLETE;
    const cl_int answer =
        driver().clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    if (status < 0) {
        tell_failure("a command on the device", status);
    }
    return answer != CL_SUCCESS ? answer : status;
}

} // namespace cleat::check
