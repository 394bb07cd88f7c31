// The environment says what the failing driver does:
//
//   FAULT_WAY   memory      the call fails with CL_OUT_OF_HOST_MEMORY
//               first-use   the next command that is a buffer's first is refused, for want of device memory
//               event       that command is accepted and not run, and only its event tells
//               lost        the call fails with CL_OUT_OF_RESOURCES, as do all later ones on its device
//               none        each call is logged with its stack
//   FAULT_CALL  the call's number, from 1, counted over all processes
//   FAULT_LOG   the file that is told what failed, and what was left unreleased at exit
//   FAULT_GPU   if set, every device claims to be a GPU with its own memory
#pragma once

#include "check/api/api.hpp"

namespace cleat::test {

check::Word pass_or_fail(check::Api api, const check::Word* arguments);

} // namespace cleat::test
