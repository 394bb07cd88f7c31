#include "check/model/call.hpp"

#include "check/model/driver.hpp"

#include <algorithm>
#include <utility>

namespace cleat::check {

Call::Call(Api api, const Word* arguments, const Stack* stack)
    : Call{api, signature_of(api), preload().loader[static_cast<std::size_t>(api)], arguments, stack} {}

Call::Call(const Alias& alias, const Word* arguments, const Stack* stack)
    : Call{alias.api, alias.signature, alias.function, arguments, stack} {}

Call::Call(Api api, const Signature& signature, void* function, const Word* arguments, const Stack* stack)
    : api_{api}, signature_{signature}, function_{function}, stack_{stack} {
    const std::size_t count = signature_.parameters.size();
    std::copy_n(arguments, count, arguments_.begin());
    if (count > 0 && signature_.parameters.back().form == ParameterShape::Form::status) {
        programs_status_ = from_word<cl_int*>(std::exchange(arguments_[count - 1], to_word(&status_)));
    }
}

cl_int Call::forward() {
    if (function_ == nullptr) {
        cause = "the program's OpenCL loader does not have this function";
        answer(CL_INVALID_OPERATION);
        return status_;
    }
    was_forwarded_ = true;
    result_ = signature_.invoke(function_, arguments_.data());
    if (signature_.result == Signature::Result::status) {
        status_ = from_word<cl_int>(result_);
    }
    return status_;
}

void Call::answer(cl_int status) {
    status_ = status;
    result_ = signature_.result == Signature::Result::status ? to_word(status) : 0;
}

Word Call::finish() const {
    if (programs_status_ != nullptr) {
        *programs_status_ = status_;
    }
    return result_;
}

} // namespace cleat::check
